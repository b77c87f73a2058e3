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
    <cell id="16" material="2" region="-6 9 11 -12" universe="11"/>
    <cell id="17" material="2" region="-7 9 11 -12" universe="11"/>
    <cell id="18" material="2" region="-8 9 11 -12" universe="11"/>
    <cell id="19" material="3" region="9 11 -12 6 7 8" universe="11"/>
    <surface id="6" type="z-cylinder" coeffs="5 0 2"/>
    <surface id="7" type="z-cylinder" coeffs="1.5450849999999998 4.755285000000001 2"/>
    <surface id="8" type="z-cylinder" coeffs="7 4 2"/>
    <surface id="9" type="plane" boundary="periodic" coeffs="0 1 0 0" periodic_surface_id="11"/>
    <surface id="11" type="plane" boundary="periodic" coeffs="0.9510565162951535 -0.30901699437494745 0.0 0.0" periodic_surface_id="9"/>
    <surface id="12" type="z-cylinder" boundary="vacuum" coeffs="0.0 0.0 14"/>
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
