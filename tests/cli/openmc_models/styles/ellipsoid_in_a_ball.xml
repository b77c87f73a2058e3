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
    <cell id="16" material="2" region="-7" universe="11"/>
    <cell id="17" material="3" region="7 -8" universe="11"/>
    <surface id="7" type="quadric" coeffs="0.006491030613176867 0.014966999996272127 0.009269010206877539 0.0018078401522433915 0.003131270995648608 0.004811601798679112 0.0 0.0 0.0 -1"/>
    <surface id="8" type="sphere" boundary="vacuum" coeffs="0.0 0.0 0.0 16"/>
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
