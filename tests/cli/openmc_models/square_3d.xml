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
    <material id="5" name="boron">
      <density value="1.0" units="macro"/>
      <macroscopic name="boron"/>
    </material>
  </materials>
  <geometry>
    <cell id="2" material="1" region="-1" universe="2"/>
    <cell id="3" material="3" region="1" universe="2"/>
    <cell id="5" material="2" region="-2" universe="4"/>
    <cell id="6" material="3" region="2" universe="4"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="10" material="4" universe="7"/>
    <cell id="14" material="5" region="-5" universe="10"/>
    <cell id="15" material="3" region="5" universe="10"/>
    <cell id="16" fill="10" region="6" universe="11"/>
    <cell id="17" fill="5" region="-6" universe="11"/>
    <cell id="18" fill="11" translation="0.0 0.0 -2.5" universe="12"/>
    <cell id="19" fill="13" universe="14"/>
    <cell id="20" fill="15" universe="16"/>
    <cell id="21" fill="17" region="7 -8 9 -10 11 -12" universe="18"/>
    <cell id="22" material="3" region="7 -8 9 -10 11 -13 (-7 | 8 | -9 | 10 | -11 | 12)" universe="18"/>
    <lattice id="13">
      <pitch>3 3</pitch>
      <dimension>2 2</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
4 2 
4 4 </universes>
    </lattice>
    <lattice id="15">
      <pitch>3 3</pitch>
      <dimension>2 2</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
2 12 
4 2 </universes>
    </lattice>
    <lattice id="17">
      <pitch>6 6 10</pitch>
      <dimension>3 2 3</dimension>
      <lower_left>0 0 -5</lower_left>
      <universes>
14 14 5 
14 7 14 

16 14 5 
14 14 14 

14 5 5 
16 14 5 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="z-plane" coeffs="0"/>
    <surface id="7" type="x-plane" boundary="reflective" coeffs="0"/>
    <surface id="8" type="x-plane" boundary="vacuum" coeffs="18"/>
    <surface id="9" type="y-plane" boundary="reflective" coeffs="0"/>
    <surface id="10" type="y-plane" boundary="vacuum" coeffs="12"/>
    <surface id="11" type="z-plane" boundary="reflective" coeffs="-5"/>
    <surface id="12" type="z-plane" coeffs="25"/>
    <surface id="13" type="z-plane" boundary="vacuum" coeffs="30"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
