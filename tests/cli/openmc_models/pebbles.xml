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
    <material id="4" name="steel">
      <density value="1.0" units="macro"/>
      <macroscopic name="steel"/>
    </material>
  </materials>
  <geometry>
    <cell id="5" material="2" region="-2" universe="4"/>
    <cell id="6" material="3" region="2" universe="4"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="16" material="2" region="-6 -7" universe="11"/>
    <cell id="17" material="1" region="-6 7" universe="11"/>
    <cell id="18" material="3" region="(6 | 7) (6 | -7)" universe="11"/>
    <cell id="19" fill="11" translation="0.2 0.3 -0.4" rotation="30 40 50" universe="12"/>
    <cell id="20" fill="12" rotation="1.0 0.0 0.0 0.0 -1.0 0.0 0.0 0.0 1.0" universe="13"/>
    <cell id="21" material="2" region="-8 -9" universe="14"/>
    <cell id="22" material="4" region="-8 9" universe="14"/>
    <cell id="23" material="3" region="(8 | 9) (8 | -9)" universe="14"/>
    <cell id="24" fill="14" rotation="90 0 25" universe="15"/>
    <cell id="25" material="1" region="-10" universe="16"/>
    <cell id="26" material="4" region="-11" universe="16"/>
    <cell id="27" material="3" region="10 11" universe="16"/>
    <cell id="28" material="2" region="-12" universe="17"/>
    <cell id="29" material="3" region="12" universe="17"/>
    <cell id="30" fill="18" region="13 -14 15 -16 17 -18" universe="19"/>
    <lattice id="18">
      <pitch>6 6 5</pitch>
      <outer>11</outer>
      <dimension>3 2 2</dimension>
      <lower_left>0 0 1</lower_left>
      <universes>
11 12 4 
13 15 16 

17 11 11 
4 12 5 </universes>
    </lattice>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="sphere" coeffs="0.7 -0.4 0.5 1.9"/>
    <surface id="7" type="plane" coeffs="1 2 -3 0.5"/>
    <surface id="8" type="z-cylinder" coeffs="0.5 0.9 1.3"/>
    <surface id="9" type="z-plane" coeffs="1"/>
    <surface id="10" type="x-cylinder" coeffs="1 1.1 1"/>
    <surface id="11" type="y-cylinder" coeffs="-1.5 -1.4 0.8"/>
    <surface id="12" type="quadric" coeffs="0.7999999999999999 0.19999999999999993 0.9999999999999999 -0.7999999999999998 -0.0 -0.0 -1.5999999999999999 0.7999999999999998 1.4 -0.9599999999999997"/>
    <surface id="13" type="x-plane" boundary="reflective" coeffs="0"/>
    <surface id="14" type="x-plane" boundary="reflective" coeffs="18"/>
    <surface id="15" type="y-plane" boundary="reflective" coeffs="0"/>
    <surface id="16" type="y-plane" boundary="vacuum" coeffs="12"/>
    <surface id="17" type="z-plane" boundary="reflective" coeffs="1"/>
    <surface id="18" type="z-plane" boundary="vacuum" coeffs="16"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
