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
    <cell id="16" fill="11" region="7 6 -8" universe="12"/>
    <lattice id="11">
      <pitch>2 2</pitch>
      <dimension>7 7</dimension>
      <lower_left>-7.0 -7.0</lower_left>
      <universes>
5 2 2 2 2 2 5 
2 4 2 2 2 4 2 
2 2 2 5 2 2 2 
2 2 5 4 5 2 2 
2 2 2 5 2 2 2 
2 4 2 2 2 4 2 
5 2 2 2 2 2 5 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="plane" boundary="reflective" coeffs="1 -1 0 0"/>
    <surface id="7" type="y-plane" boundary="reflective" coeffs="0"/>
    <surface id="8" type="x-plane" boundary="reflective" coeffs="7"/>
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
