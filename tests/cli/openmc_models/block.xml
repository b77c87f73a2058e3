<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <cross_sections>mgxs.h5</cross_sections>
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
    <cell id="16" material="2" region="6 -7 8 -9 10" universe="11"/>
    <cell id="17" material="3" region="6 -7 8 -9 -10" universe="11"/>
    <surface id="6" type="x-plane" boundary="vacuum" coeffs="-15"/>
    <surface id="7" type="x-plane" boundary="vacuum" coeffs="15"/>
    <surface id="8" type="y-plane" boundary="vacuum" coeffs="-15"/>
    <surface id="9" type="y-plane" boundary="vacuum" coeffs="15"/>
    <surface id="10" type="z-cylinder" coeffs="3 -2 2.5"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>10000</particles>
    <batches>115</batches>
    <inactive>15</inactive>
    <energy_mode>multi-group</energy_mode>
  </settings>
  </model>
