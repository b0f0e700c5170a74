<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-maquette">
    <comment>Maquette scene</comment>
    <sub-class-of type="text/plain"/>
    <icon name="maquette"/>
    <!-- Other programs use .ron too, so the contents decide. -->
    <magic priority="80">
      <match type="string" offset="0:16" value="    version: ">
        <match type="string" offset="0:256" value="    assets: {"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="model/gltf+json">
    <comment>glTF model</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.gltf"/>
  </mime-type>
  <mime-type type="model/gltf-binary">
    <comment>glTF model</comment>
    <magic>
      <match type="string" offset="0" value="glTF"/>
    </magic>
    <glob pattern="*.glb"/>
    <glob pattern="*.vrm"/>
  </mime-type>
</mime-info>
