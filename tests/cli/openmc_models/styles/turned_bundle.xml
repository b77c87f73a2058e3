<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <cross_sections>mgxs.h5</cross_sections>
    <material id="1" name="fuel">
      <density value="1.0" units="macro"/>
      <macroscopic name="fuel"/>
    </material>
    <material id="2" name="rich">
      <density value="1.0" units="macro"/>
      <macroscopic name="rich"/>
    </material>
    <material id="3" name="water">
      <density value="1.0" units="macro"/>
      <macroscopic name="water"/>
    </material>
  </materials>
  <geometry>
    <cell id="2" material="1" region="-1" universe="2"/>
    <cell id="3" material="3" region="1" universe="2"/>
    <cell id="5" material="2" region="-2" universe="4"/>
    <cell id="6" material="3" region="2" universe="4"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="16" fill="11" region="6 -7 8 -9" universe="12"/>
    <cell id="17" material="3" region="-6 | 7 | -8 | 9" universe="12"/>
    <cell id="18" fill="12" region="10 -11 12 -13 14" translation="12.0 1.5 0.0" rotation="0 0 30" universe="15"/>
    <cell id="19" fill="13" region="6 -7 8 -9" universe="14"/>
    <cell id="20" material="3" region="-6 | 7 | -8 | 9" universe="14"/>
    <cell id="21" fill="14" region="10 -11 12 -13 -14" universe="15"/>
    <lattice id="11">
      <pitch>2 2</pitch>
      <dimension>4 4</dimension>
      <lower_left>-4.0 -4.0</lower_left>
      <universes>
2 2 4 2 
2 5 2 2 
2 2 2 4 
4 2 2 2 </universes>
    </lattice>
    <lattice id="13">
      <pitch>4 4</pitch>
      <dimension>2 2</dimension>
      <lower_left>-4.0 -4.0</lower_left>
      <universes>
2 4 
4 2 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" name="minimum x" type="x-plane" coeffs="-4.0"/>
    <surface id="7" name="maximum x" type="x-plane" coeffs="4.0"/>
    <surface id="8" name="minimum y" type="y-plane" coeffs="-4.0"/>
    <surface id="9" name="maximum y" type="y-plane" coeffs="4.0"/>
    <surface id="10" type="x-plane" boundary="vacuum" coeffs="-6"/>
    <surface id="11" type="x-plane" boundary="vacuum" coeffs="18"/>
    <surface id="12" type="y-plane" boundary="vacuum" coeffs="-8"/>
    <surface id="13" type="y-plane" boundary="vacuum" coeffs="8"/>
    <surface id="14" type="x-plane" coeffs="6"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>4000</particles>
    <batches>65</batches>
    <inactive>15</inactive>
    <source type="independent" strength="1.0" particle="neutron">
      <space type="box">
        <parameters>-8 -8 -8 8 8 8</parameters>
      </space>
      <constraints>
        <fissionable>true</fissionable>
      </constraints>
    </source>
    <energy_mode>multi-group</energy_mode>
    <source_rejection_fraction>0.0001</source_rejection_fraction>
  </settings>
  </model>
