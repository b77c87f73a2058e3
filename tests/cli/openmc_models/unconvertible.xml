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
    <cell id="7" material="3" universe="5"/>
    <cell id="16" material="1" region="-6" universe="11"/>
    <cell id="17" material="3" region="6" universe="11"/>
    <cell id="18" name="on its side" fill="2" rotation="90 0 0" universe="12"/>
    <cell id="19" name="burnt" material="1 2" universe="13"/>
    <cell id="20" material="1" region="-7" universe="14"/>
    <cell id="21" material="3" region="7" universe="14"/>
    <cell id="22" fill="15" region="8 -9 10 -11" universe="16"/>
    <lattice id="15">
      <pitch>2 2</pitch>
      <dimension>3 2</dimension>
      <lower_left>-3.0 -2.0</lower_left>
      <universes>
11 12 13 
13 14 5 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" name="pebble" type="sphere" coeffs="0.0 0.0 0.0 0.5"/>
    <surface id="7" name="inner wall" type="x-plane" boundary="reflective" coeffs="0"/>
    <surface id="8" type="x-plane" boundary="reflective" coeffs="-3"/>
    <surface id="9" type="x-plane" boundary="reflective" coeffs="3"/>
    <surface id="10" type="y-plane" boundary="reflective" coeffs="-2"/>
    <surface id="11" type="y-plane" boundary="reflective" coeffs="2"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
