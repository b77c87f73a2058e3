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
    <cell id="1" material="1" universe="1"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="16" material="1" region="-6" universe="11"/>
    <cell id="17" material="3" region="6" universe="11"/>
    <cell id="18" name="on its side" fill="12" rotation="90 0 0" universe="13"/>
    <cell id="19" name="burnt" material="1 2" universe="14"/>
    <cell id="20" material="1" region="-7" universe="15"/>
    <cell id="21" material="3" region="7" universe="15"/>
    <cell id="22" material="1" region="-8" universe="16"/>
    <cell id="23" material="3" region="8" universe="16"/>
    <cell id="24" fill="16" rotation="20 0 0" universe="17"/>
    <cell id="25" fill="18" region="9 -10 11 -12" universe="19"/>
    <lattice id="12">
      <pitch>1 1</pitch>
      <dimension>2 2</dimension>
      <lower_left>-1.0 -1.0</lower_left>
      <universes>
1 5 
5 1 </universes>
    </lattice>
    <lattice id="18">
      <pitch>2 2</pitch>
      <dimension>3 2</dimension>
      <lower_left>-3.0 -2.0</lower_left>
      <universes>
11 13 14 
14 15 17 </universes>
    </lattice>
    <surface id="6" name="doughnut" type="z-torus" boundary="reflective" coeffs="0.0 0.0 0.0 0.5 0.2 0.2"/>
    <surface id="7" name="inner wall" type="x-plane" boundary="reflective" coeffs="0"/>
    <surface id="8" name="leaning" type="z-cylinder" coeffs="0.0 0.0 0.5"/>
    <surface id="9" type="x-plane" boundary="reflective" coeffs="-3"/>
    <surface id="10" type="x-plane" boundary="reflective" coeffs="3"/>
    <surface id="11" type="y-plane" boundary="reflective" coeffs="-2"/>
    <surface id="12" type="y-plane" boundary="reflective" coeffs="2"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
