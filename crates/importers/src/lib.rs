//! Turns FBX, OBJ, STL and PLY files into glTF, and reads ZIP archives.
