# What find_package(Shakedown) finds in a source tree, where common is still to be built.
# An install has InstalledConfig.cmake under this name.
include("${CMAKE_CURRENT_LIST_DIR}/Shakedown.cmake")
