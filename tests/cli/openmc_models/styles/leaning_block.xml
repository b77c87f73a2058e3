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
    <cell id="16" material="2" region="-13 12 -15 14 -17 16" universe="11"/>
    <cell id="17" material="3" region="(13 | -12 | 15 | -14 | 17 | -16) (18 -19 20 -21 22 -23)" universe="11"/>
    <surface id="12" type="plane" coeffs="0.8067072841115988 0.14224425972292404 -0.573576436351046 -9"/>
    <surface id="13" type="plane" coeffs="0.8067072841115988 0.14224425972292404 -0.573576436351046 9"/>
    <surface id="14" type="plane" coeffs="0.08134252131916238 0.9346319267037145 0.34618861305875415 -7"/>
    <surface id="15" type="plane" coeffs="0.08134252131916238 0.9346319267037145 0.34618861305875415 7"/>
    <surface id="16" type="plane" coeffs="0.585326192807677 -0.32592902933304285 0.7424038765061041 -6"/>
    <surface id="17" type="plane" coeffs="0.585326192807677 -0.32592902933304285 0.7424038765061041 6"/>
    <surface id="18" type="x-plane" boundary="vacuum" coeffs="-15"/>
    <surface id="19" type="x-plane" boundary="vacuum" coeffs="15"/>
    <surface id="20" type="y-plane" boundary="vacuum" coeffs="-15"/>
    <surface id="21" type="y-plane" boundary="vacuum" coeffs="15"/>
    <surface id="22" type="z-plane" boundary="vacuum" coeffs="-15"/>
    <surface id="23" type="z-plane" boundary="vacuum" coeffs="15"/>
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
