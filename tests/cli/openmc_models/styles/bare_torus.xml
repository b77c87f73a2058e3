<?xml version='1.0' encoding='utf-8'?>
<model>
  <materials>
    <cross_sections>mgxs.h5</cross_sections>
    <material id="2" name="rich">
      <density value="1.0" units="macro"/>
      <macroscopic name="rich"/>
    </material>
  </materials>
  <geometry>
    <cell id="16" material="2" region="-6" universe="11"/>
    <surface id="6" type="z-torus" boundary="vacuum" coeffs="3 0.0 0.0 20 14 11"/>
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
