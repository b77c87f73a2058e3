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
    <cell id="4" material="2" universe="3"/>
    <cell id="5" material="2" region="-2" universe="4"/>
    <cell id="6" material="3" region="2" universe="4"/>
    <cell id="7" material="3" universe="5"/>
    <cell id="10" material="4" universe="7"/>
    <cell id="14" material="5" region="-5" universe="10"/>
    <cell id="15" material="3" region="5" universe="10"/>
    <cell id="16" fill="11" universe="12"/>
    <cell id="17" fill="13" region="-6 7 8" universe="14"/>
    <cell id="18" material="3" region="-6 7 -8" universe="14"/>
    <hex_lattice id="11" n_rings="2" orientation="x">
      <pitch>1.8</pitch>
      <outer>5</outer>
      <center>0 0</center>
      <universes>
  4   5 
10  4   4 
  2   4 </universes>
    </hex_lattice>
    <hex_lattice id="13" n_rings="2">
      <pitch>6</pitch>
      <outer>5</outer>
      <center>0 0</center>
      <universes>
  12
7   3 
  3 
12  12
  1 </universes>
    </hex_lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="sphere" boundary="vacuum" coeffs="0.3 -0.2 2 7.5"/>
    <surface id="7" type="z-plane" boundary="reflective" coeffs="2"/>
    <surface id="8" type="x-cylinder" coeffs="1 4 1.2"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
