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
    <cell id="16" material="2" region="-6" universe="11"/>
    <cell id="17" material="3" region="6" universe="11"/>
    <cell id="18" fill="11" region="7 -8 9 -10 11 -12" rotation="10 40 25" universe="12"/>
    <surface id="6" type="x-torus" coeffs="0.0 1 0.0 6 5 3"/>
    <surface id="7" type="x-plane" boundary="reflective" coeffs="-10"/>
    <surface id="8" type="x-plane" boundary="vacuum" coeffs="10"/>
    <surface id="9" type="y-plane" boundary="reflective" coeffs="-10"/>
    <surface id="10" type="y-plane" boundary="reflective" coeffs="10"/>
    <surface id="11" type="z-plane" boundary="vacuum" coeffs="-4"/>
    <surface id="12" type="z-plane" boundary="reflective" coeffs="12"/>
  </geometry>
  <settings>
    <run_mode>eigenvalue</run_mode>
    <particles>4000</particles>
    <batches>65</batches>
    <inactive>15</inactive>
    <source type="independent" strength="1.0" particle="neutron">
      <space type="box">
        <parameters>-8 -8 -8 8 8 8</parameters>
      </space>
      <constraints>
        <fissionable>true</fissionable>
      </constraints>
    </source>
    <energy_mode>multi-group</energy_mode>
    <source_rejection_fraction>0.0001</source_rejection_fraction>
  </settings>
  </model>
