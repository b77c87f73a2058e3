<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <cross_sections>mgxs.h5</cross_sections>
    <material id="6" name="hot" temperature="850">
      <density value="1.0" units="macro"/>
      <macroscopic name="warm"/>
    </material>
    <material id="7" name="thin">
      <density value="0.6" units="macro"/>
      <macroscopic name="warm"/>
    </material>
    <material id="8" name="summed" depletable="true">
      <density units="sum"/>
      <nuclide name="U235" ao="0.01"/>
      <nuclide name="H1" ao="0.06"/>
    </material>
    <material id="9" name="atom fractions" depletable="true">
      <density value="0.08" units="atom/b-cm"/>
      <nuclide name="U235" ao="1"/>
      <nuclide name="H1" ao="9"/>
    </material>
    <material id="10" name="mass density" depletable="true">
      <density value="3.0" units="g/cm3"/>
      <nuclide name="U235" ao="1"/>
      <nuclide name="H1" ao="7"/>
    </material>
    <material id="11" name="weight fractions" depletable="true">
      <density value="2500" units="kg/m3"/>
      <nuclide name="U235" wo="0.96"/>
      <nuclide name="H1" wo="0.04"/>
    </material>
  </materials>
  <geometry>
    <cell id="16" material="7" universe="11"/>
    <cell id="17" material="8" universe="12"/>
    <cell id="18" material="9" universe="13"/>
    <cell id="19" material="10" universe="14"/>
    <cell id="20" material="11" universe="15"/>
    <cell id="21" material="6" universe="16"/>
    <cell id="22" material="6" temperature="300" universe="17"/>
    <cell id="23" material="6" temperature="700" universe="18"/>
    <cell id="24" fill="19" region="6 -7 8 -9" universe="20"/>
    <lattice id="19">
      <pitch>4 4</pitch>
      <dimension>4 2</dimension>
      <lower_left>-8.0 -4.0</lower_left>
      <universes>
11 12 13 14 
15 16 17 18 </universes>
    </lattice>
    <surface id="6" type="x-plane" boundary="periodic" coeffs="-8" periodic_surface_id="7"/>
    <surface id="7" type="x-plane" boundary="periodic" coeffs="8" periodic_surface_id="6"/>
    <surface id="8" type="y-plane" boundary="reflective" coeffs="-4"/>
    <surface id="9" type="y-plane" boundary="vacuum" coeffs="4"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
    <temperature_default>400</temperature_default>
    <temperature_method>interpolation</temperature_method>
  </settings>
  </model>
