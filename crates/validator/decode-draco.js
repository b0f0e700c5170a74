// Decodes each Draco stream of a GLB file with Google's decoder, which browsers and Blender use, and fails unless it
// holds what its accessors say. The Khronos validator does not look into these streams. Usage: decode-draco.js FILE
const assert = require("assert");
const fs = require("fs");
const { createDecoderModule } = require("draco3dgltf");

const file = fs.readFileSync(process.argv[2]);
const jsonEnd = 20 + file.readUInt32LE(12);
const { meshes = [], accessors, bufferViews } = JSON.parse(file.subarray(20, jsonEnd));

createDecoderModule().then((draco) => {
  for (const primitive of meshes.flatMap((mesh) => mesh.primitives)) {
    const extension = primitive.extensions?.KHR_draco_mesh_compression;
    if (!extension) continue;
    const { byteOffset = 0, byteLength } = bufferViews[extension.bufferView];
    const mesh = new draco.Mesh();
    const stream = file.subarray(jsonEnd + 8 + byteOffset);
    const status = new draco.Decoder().DecodeArrayToMesh(stream.subarray(0, byteLength), byteLength, mesh);
    assert(status.ok(), status.error_msg());
    assert.equal(mesh.num_points(), accessors[primitive.attributes.POSITION].count);
    assert.equal(mesh.num_faces() * 3, accessors[primitive.indices].count);
  }
});
