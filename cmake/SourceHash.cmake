# Writes a header that names a hash of some files: cmake -DFILES=... -DOUTPUT=... -P SourceHash.cmake
foreach(path IN LISTS FILES)
  file(SHA256 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash ${hashes})
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#define TALLY_SOURCE_HASH \"${hash}\"\n")
