<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <cross_sections>mgxs.h5</cross_sections>
    <material id="2" name="rich">
      <density value="1.0" units="macro"/>
      <macroscopic name="rich"/>
    </material>
    <material id="6" name="light">
      <density value="0.15" units="g/cm3"/>
      <nuclide name="H1" ao="1"/>
    </material>
  </materials>
  <geometry>
    <cell id="16" material="2" region="-6" universe="11"/>
    <cell id="17" material="6" region="6" density="0.03 0.06 0.3 0.2" universe="11"/>
    <cell id="18" fill="12" region="7 -8 9 -10" universe="13"/>
    <lattice id="12">
      <pitch>2 2</pitch>
      <dimension>2 2</dimension>
      <lower_left>-2.0 -2.0</lower_left>
      <universes>
11 11 
11 11 </universes>
    </lattice>
    <surface id="6" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="7" type="x-plane" boundary="reflective" coeffs="-2"/>
    <surface id="8" type="x-plane" boundary="vacuum" coeffs="2"/>
    <surface id="9" type="y-plane" boundary="reflective" coeffs="-2"/>
    <surface id="10" type="y-plane" boundary="reflective" coeffs="2"/>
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
