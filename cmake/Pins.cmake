# Every dependency, pinned. All are used as headers only.
#
# OLDEST is what an installed copy must be. CONDA, and GIT at COMMIT, are what is downloaded when
# there is none; TAG is that commit's. OPTIONS make the git checkout install without its own tests.
# TARGET is that of its CMake package. One that is used without a package is found by a HEADER, and
# copied from the folder SOURCE.

macro(_shakedown_read_pin package)
  cmake_parse_arguments(pin "" "OLDEST;CONDA;GIT;TAG;COMMIT;TARGET;HEADER;SOURCE" "OPTIONS"
    ${SHAKEDOWN_PIN_${package}})
endmacro()

# `version` is that of the copy in `named`, if there is one.
function(_shakedown_refuse_named package oldest named version)
  set(problem "There is no ${package} in ${named}.")
  if(version)
    set(problem "${package} in ${named} is too old or incompatible: it is version ${version}.")
  endif()
  message(FATAL_ERROR
    " ${problem}\n"
    " The samples need ${package} ${oldest} or newer${ARGN}.\n"
    " Set ${package}_ROOT to such a copy, or unset it and configure again with --fresh.")
endfunction()

function(_shakedown_refuse_missing package oldest tried)
  message(FATAL_ERROR
    " ${package} ${oldest} or newer is needed, and could not be found or downloaded:${tried}\n"
    " Do one of these, then configure again:\n"
    "   install micromamba, mamba, conda or git, on a machine with a network;\n"
    "   copy the .deps folder from a checkout that was built on such a machine;\n"
    "   install ${package} yourself, and set ${package}_ROOT to its prefix.")
endfunction()

# The copies of CCCL that have CUDA Experimental, oldest first. Cccl.cmake takes the first that is no
# older than the toolkit's own. conda-forge has none after 3.2.0, and 3.4.2 is a release without the
# wrong results that docs/building.md lists. CCCL installs cudax only if both options are given.
set(SHAKEDOWN_CCCL_VERSIONS 3.2.0 3.4.2 3.5.0)
set(cccl_from_git GIT https://github.com/NVIDIA/cccl.git
  OPTIONS -DCCCL_SKIP_BUILD_CHECKS=ON -DCCCL_ENABLE_CUDAX=OFF -Dcudax_ENABLE_INSTALL_RULES=ON)
set(SHAKEDOWN_PIN_CCCL-3.2.0 CONDA cccl=3.2.0)
set(SHAKEDOWN_PIN_CCCL-3.4.2
  TAG v3.4.2 COMMIT d36012203ef73ac7f966e848dd88482273e91e02 ${cccl_from_git})
set(SHAKEDOWN_PIN_CCCL-3.5.0
  TAG v3.5.0-rc0 COMMIT 399863ef1c45d810dfa24b3ab72e07d435d56de9 ${cccl_from_git})

set(SHAKEDOWN_PIN_CLI11
  OLDEST 2.4 CONDA cli11=2.7.2 TARGET CLI11::CLI11
  GIT https://github.com/CLIUtils/CLI11.git
  TAG v2.7.2 COMMIT cbd58a3696887b34c70949aef21a71735a0c2ad5
  OPTIONS -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF)

set(SHAKEDOWN_PIN_nlohmann_json
  OLDEST 3.11 CONDA nlohmann_json=3.11.3 TARGET nlohmann_json::nlohmann_json
  GIT https://github.com/nlohmann/json.git
  TAG v3.11.3 COMMIT 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03
  OPTIONS -DJSON_BuildTests=OFF)

set(SHAKEDOWN_PIN_fmt
  OLDEST 11.0 CONDA fmt=12.2.0 TARGET fmt::fmt-header-only
  GIT https://github.com/fmtlib/fmt.git
  TAG 12.2.0 COMMIT 1be298e1bd68957e4cd352e1f676f00e07dcfb57
  OPTIONS -DFMT_TEST=OFF -DFMT_DOC=OFF -DFMT_MODULE=OFF)

# 3.5 is the first that escapes HTML.
set(SHAKEDOWN_PIN_inja
  OLDEST 3.5 CONDA inja=3.5.0 TARGET pantor::inja
  GIT https://github.com/pantor/inja.git
  TAG v3.5.0 COMMIT 7d1b4600b68595085a949743331c2e5673f511ea
  OPTIONS -DBUILD_TESTING=OFF -DINJA_EXPORT=OFF -DINJA_USE_EMBEDDED_JSON=OFF)

set(SHAKEDOWN_PIN_doctest
  OLDEST 2.4.11 CONDA doctest=2.5.2 TARGET doctest::doctest
  GIT https://github.com/doctest/doctest.git
  TAG v2.5.2 COMMIT 6804767ee637789db8a5cb281381cae98dc36906
  OPTIONS -DDOCTEST_WITH_TESTS=OFF -DDOCTEST_WITH_MAIN_IN_STATIC_LIB=OFF)

# A full CUDA Toolkit has these two.
set(SHAKEDOWN_PIN_NVTX
  OLDEST 3.1 CONDA cuda-nvtx-dev=13.0.85 HEADER nvtx3/nvToolsExt.h SOURCE c/include
  GIT https://github.com/NVIDIA/NVTX.git
  TAG v3.1.0 COMMIT e170594ac7cf1dac584da473d4ca9301087090c1)

set(SHAKEDOWN_PIN_NVML
  OLDEST 13 CONDA cuda-nvml-dev=13.2.51 HEADER nvml.h SOURCE gen/nvml
  GIT https://github.com/NVIDIA/go-nvml.git
  TAG v0.13.0-1 COMMIT 6950f761d65243387893bc1e809f3a82c47eac90)

set(SHAKEDOWN_PIN_DLPack
  OLDEST 1.0 CONDA dlpack=1.3 HEADER dlpack/dlpack.h SOURCE include
  GIT https://github.com/dmlc/dlpack.git
  TAG v1.3 COMMIT 84d107bf416c6bab9ae68ad285876600d230490d)
