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
    <cell id="11" material="4" region="-4" universe="8"/>
    <cell id="12" material="3" region="4" universe="8"/>
    <cell id="14" material="5" region="-5" universe="10"/>
    <cell id="15" material="3" region="5" universe="10"/>
    <cell id="16" material="void" region="-6" universe="11"/>
    <cell id="17" material="1" region="6 -7" universe="11"/>
    <cell id="18" material="3" region="7" universe="11"/>
    <cell id="19" fill="12" universe="13"/>
    <cell id="20" fill="14" universe="15"/>
    <cell id="21" fill="16" rotation="0 0 25" universe="17"/>
    <cell id="22" fill="17" translation="0.6 -0.3 0.0" rotation="0 0 90" universe="18"/>
    <cell id="23" material="2" region="(8 | -9) 10" universe="19"/>
    <cell id="24" material="5" region="-10" universe="19"/>
    <cell id="25" material="3" region="-8 9 10" universe="19"/>
    <cell id="26" fill="20" region="11 -12 13 -14" universe="21"/>
    <lattice id="12">
      <pitch>2 3</pitch>
      <dimension>3 2</dimension>
      <lower_left>-3.0 -3.0</lower_left>
      <universes>
4 2 11 
8 4 10 </universes>
    </lattice>
    <lattice id="14">
      <pitch>1.5 1.5</pitch>
      <outer>2</outer>
      <dimension>2 2</dimension>
      <lower_left>-2.25 -0.75</lower_left>
      <universes>
4 10 
5 4 </universes>
    </lattice>
    <lattice id="16">
      <pitch>2 2</pitch>
      <outer>5</outer>
      <dimension>2 2</dimension>
      <lower_left>-2.0 -2.0</lower_left>
      <universes>
4 10 
2 7 </universes>
    </lattice>
    <lattice id="20">
      <pitch>6 6</pitch>
      <dimension>3 2</dimension>
      <lower_left>-9.0 -6.0</lower_left>
      <universes>
13 15 17 
18 19 5 </universes>
    </lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="4" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="z-cylinder" coeffs="0.0 0.0 0.3"/>
    <surface id="7" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="8" type="plane" coeffs="-1 2 0 1.5"/>
    <surface id="9" type="quadric" coeffs="1.0 1.0 0.0 -0.0 -0.0 -0.0 -2.0 2.0 0.0 0.56"/>
    <surface id="10" type="z-cylinder" coeffs="-1.5 1.5 0.8"/>
    <surface id="11" type="x-plane" boundary="periodic" coeffs="-9" periodic_surface_id="12"/>
    <surface id="12" type="x-plane" boundary="periodic" coeffs="9" periodic_surface_id="11"/>
    <surface id="13" type="y-plane" boundary="reflective" coeffs="-6"/>
    <surface id="14" type="y-plane" boundary="vacuum" coeffs="6"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
