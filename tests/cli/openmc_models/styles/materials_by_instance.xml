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
    <material id="5" name="boron">
      <density value="1.0" units="macro"/>
      <macroscopic name="boron"/>
    </material>
  </materials>
  <geometry>
    <cell id="7" material="3" universe="5"/>
    <cell id="16" material="2 2 2 2 2 1 5 5" region="-6" universe="11"/>
    <cell id="17" material="3" region="6" universe="11"/>
    <cell id="18" fill="12" region="7 -8 9 -10" universe="13"/>
    <lattice id="12">
      <pitch>2 2</pitch>
      <dimension>3 3</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
11 5 11 
11 11 11 
11 11 11 </universes>
    </lattice>
    <surface id="6" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="7" type="x-plane" boundary="reflective" coeffs="-3"/>
    <surface id="8" type="x-plane" boundary="vacuum" coeffs="3"/>
    <surface id="9" type="y-plane" boundary="reflective" coeffs="-3"/>
    <surface id="10" type="y-plane" boundary="vacuum" coeffs="3"/>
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
