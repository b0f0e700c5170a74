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
  <mime-type type="model/x-fbx">
    <comment>FBX model</comment>
    <magic>
      <match type="string" offset="0" value="Kaydara FBX Binary"/>
      <match type="string" offset="0" value="; FBX "/>
    </magic>
    <glob pattern="*.fbx"/>
  </mime-type>
  <mime-type type="model/obj">
    <comment>OBJ model</comment>
    <glob pattern="*.obj"/>
  </mime-type>
  <mime-type type="model/stl">
    <comment>STL model</comment>
    <glob pattern="*.stl"/>
  </mime-type>
  <mime-type type="model/x-ply">
    <comment>PLY model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
</mime-info>
