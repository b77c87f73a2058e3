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
    <cell id="16" fill="11" region="-6 7 -8 -9 10 11" universe="12"/>
    <cell id="17" material="4" region="6 | -7 | 8 | 9 | -10 | -11" universe="12"/>
    <cell id="18" fill="12" rotation="0 0 60" universe="13"/>
    <cell id="19" fill="14" region="-12 13 -14 -15 16 17" universe="15"/>
    <cell id="20" material="4" region="12 | -13 | 14 | 15 | -16 | -17" universe="15"/>
    <cell id="21" fill="16" region="-18" universe="17"/>
    <hex_lattice id="11" n_rings="2">
      <pitch>1.8</pitch>
      <outer>5</outer>
      <center>0 0</center>
      <universes>
  4 
5   4 
  4 
2   2 
  10</universes>
    </hex_lattice>
    <hex_lattice id="14" n_rings="2">
      <pitch>1.8</pitch>
      <outer>5</outer>
      <center>0 0</center>
      <universes>
 4
2 4
 2
4 4
 4</universes>
    </hex_lattice>
    <hex_lattice id="16" n_rings="3" orientation="x">
      <pitch>6</pitch>
      <outer>5</outer>
      <center>2 -1</center>
      <universes>
    5   13  5 
  5   12  15  5 
5   13  15  12  15
  7   15  15  15
    5   12  5 </universes>
    </hex_lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="x-plane" coeffs="2.8"/>
    <surface id="7" type="x-plane" coeffs="-2.8"/>
    <surface id="8" type="plane" coeffs="0.5773502691896257 1.0 0.0 3.2331615074619044"/>
    <surface id="9" type="plane" coeffs="-0.5773502691896257 1.0 0.0 3.2331615074619044"/>
    <surface id="10" type="plane" coeffs="-0.5773502691896257 1.0 0.0 -3.2331615074619044"/>
    <surface id="11" type="plane" coeffs="0.5773502691896257 1.0 0.0 -3.2331615074619044"/>
    <surface id="12" type="x-plane" coeffs="2.8"/>
    <surface id="13" type="x-plane" coeffs="-2.8"/>
    <surface id="14" type="plane" coeffs="0.5773502691896257 1.0 0.0 3.2331615074619044"/>
    <surface id="15" type="plane" coeffs="-0.5773502691896257 1.0 0.0 3.2331615074619044"/>
    <surface id="16" type="plane" coeffs="-0.5773502691896257 1.0 0.0 -3.2331615074619044"/>
    <surface id="17" type="plane" coeffs="0.5773502691896257 1.0 0.0 -3.2331615074619044"/>
    <surface id="18" type="z-cylinder" boundary="vacuum" coeffs="2 -1 16"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
