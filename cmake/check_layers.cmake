# Fails if one of FILES includes a header of a folder that is not among ALLOWED. Linking alone would let a header with
# no source through.
list(JOIN ALLOWED "|" allowed)
foreach(file ${FILES})
  file(STRINGS ${file} includes REGEX "^#include \"[a-z/]+/[a-z0-9_]+\\.hpp")
  list(FILTER includes EXCLUDE REGEX "\"(${allowed})/[^/]+\"")
  if(includes)
    message(FATAL_ERROR "src/${file} has ${includes}, of a module that src/CMakeLists.txt does not let it use")
  endif()
endforeach()
file(TOUCH ${STAMP})
