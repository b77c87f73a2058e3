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
    <cell id="1" material="1" universe="1"/>
    <cell id="2" material="1" region="-1" universe="2"/>
    <cell id="3" material="3" region="1" universe="2"/>
    <cell id="5" material="2" region="-2" universe="4"/>
    <cell id="6" material="3" region="2" universe="4"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="10" material="4" universe="7"/>
    <cell id="11" material="4" region="-4" universe="8"/>
    <cell id="12" material="3" region="4" universe="8"/>
    <cell id="14" material="5" region="-5" universe="10"/>
    <cell id="15" material="3" region="5" universe="10"/>
    <cell id="16" fill="11" universe="12"/>
    <cell id="17" fill="11" rotation="0 0 90" universe="13"/>
    <cell id="18" fill="11" rotation="0.0 -1.0 0.0 1.0 0.0 0.0 0.0 0.0 1.0" universe="14"/>
    <cell id="19" fill="15" universe="16"/>
    <cell id="20" fill="17" region="6 -7 8 -9" universe="18"/>
    <lattice id="11">
      <pitch>2 2</pitch>
      <dimension>3 3</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
4 4 2 
2 5 2 
10 2 2 </universes>
    </lattice>
    <lattice id="15">
      <pitch>3 3</pitch>
      <dimension>2 2</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
4 8 
2 4 </universes>
    </lattice>
    <lattice id="17">
      <pitch>6 6</pitch>
      <dimension>4 3</dimension>
      <lower_left>1 -20</lower_left>
      <universes>
12 13 16 5 
16 14 12 7 
12 1 5 5 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="4" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="x-plane" boundary="reflective" coeffs="1"/>
    <surface id="7" type="x-plane" boundary="vacuum" coeffs="25"/>
    <surface id="8" type="y-plane" boundary="vacuum" coeffs="-20"/>
    <surface id="9" type="y-plane" boundary="reflective" coeffs="-2"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
