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
    <cell id="11" material="4" region="-4" universe="8"/>
    <cell id="12" material="3" region="4" universe="8"/>
    <cell id="14" material="5" region="-5" universe="10"/>
    <cell id="15" material="3" region="5" universe="10"/>
    <cell id="16" fill="11" region="-6 7 -8 -11 9 10" universe="12"/>
    <hex_lattice id="11" n_rings="4">
      <pitch>1.6</pitch>
      <outer>5</outer>
      <center>0 0</center>
      <universes>
      4 
    2   4 
  2   4   10
2   2   2   2 
  2   4   2 
2   2   2   2 
  2   5   2 
2   2   2   2 
  2   8   10
5   5   2   2 
  2   2   2 
    2   8 
      2 </universes>
    </hex_lattice>
    <surface id="1" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="2" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="4" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="5" type="z-cylinder" coeffs="0.0 0.0 0.7"/>
    <surface id="6" type="y-plane" boundary="periodic" coeffs="5.3" periodic_surface_id="7"/>
    <surface id="7" type="y-plane" boundary="periodic" coeffs="-5.3" periodic_surface_id="6"/>
    <surface id="8" type="plane" boundary="periodic" coeffs="1.7320508075688772 1.0 0.0 10.6" periodic_surface_id="10"/>
    <surface id="9" type="plane" boundary="periodic" coeffs="-1.7320508075688772 1.0 0.0 -10.6" periodic_surface_id="11"/>
    <surface id="10" type="plane" boundary="periodic" coeffs="1.7320508075688772 1.0 0.0 -10.6" periodic_surface_id="8"/>
    <surface id="11" type="plane" boundary="periodic" coeffs="-1.7320508075688772 1.0 0.0 10.6" periodic_surface_id="9"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
