# Every dependency, pinned. All are used as headers only.
#
# OLDEST is what an installed copy must be. CONDA, and GIT at COMMIT, are what is downloaded when
# there is none; TAG is that commit's. OPTIONS make the git checkout install without its own tests.
# One that is used without a CMake package is found by a HEADER, and copied from the folder SOURCE.

macro(_shakedown_read_pin package)
  cmake_parse_arguments(pin "" "OLDEST;CONDA;GIT;TAG;COMMIT;HEADER;SOURCE" "OPTIONS"
    ${SHAKEDOWN_PIN_${package}})
endmacro()

# CCCL installs the cudax headers only if both of its cudax options are given.
set(SHAKEDOWN_PIN_CCCL
  OLDEST 3.2 CONDA cccl=3.2.0
  GIT https://github.com/NVIDIA/cccl.git
  TAG v3.2.0 COMMIT 477f8bcb27eb80c28e18bbd97e5dde80ecfc648b
  OPTIONS -DCCCL_SKIP_BUILD_CHECKS=ON -DCCCL_ENABLE_CUDAX=OFF -Dcudax_ENABLE_INSTALL_RULES=ON)

set(SHAKEDOWN_PIN_CLI11
  OLDEST 2.4 CONDA cli11=2.7.2
  GIT https://github.com/CLIUtils/CLI11.git
  TAG v2.7.2 COMMIT cbd58a3696887b34c70949aef21a71735a0c2ad5
  OPTIONS -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF)

set(SHAKEDOWN_PIN_nlohmann_json
  OLDEST 3.11 CONDA nlohmann_json=3.11.3
  GIT https://github.com/nlohmann/json.git
  TAG v3.11.3 COMMIT 9cca280a4d0ccf0c08f47a99aa71d1b0e52f8d03
  OPTIONS -DJSON_BuildTests=OFF)

# Its newest tag does not compile with g++ 14, so this is the commit that conda-forge builds.
set(SHAKEDOWN_PIN_RapidJSON
  OLDEST 1.1.0.post20250205 CONDA rapidjson=1.1.0.post20250205 HEADER rapidjson/document.h SOURCE include
  GIT https://github.com/Tencent/rapidjson.git
  COMMIT 24b5e7a8b27f42fa16b96fc70aade9106cf7102f)

set(SHAKEDOWN_PIN_fmt
  OLDEST 11.0 CONDA fmt=12.2.0
  GIT https://github.com/fmtlib/fmt.git
  TAG 12.2.0 COMMIT 1be298e1bd68957e4cd352e1f676f00e07dcfb57
  OPTIONS -DFMT_TEST=OFF -DFMT_DOC=OFF -DFMT_MODULE=OFF)

# 3.5 is the first that escapes HTML.
set(SHAKEDOWN_PIN_inja
  OLDEST 3.5 CONDA inja=3.5.0
  GIT https://github.com/pantor/inja.git
  TAG v3.5.0 COMMIT 7d1b4600b68595085a949743331c2e5673f511ea
  OPTIONS -DBUILD_TESTING=OFF -DINJA_EXPORT=OFF -DINJA_USE_EMBEDDED_JSON=OFF)

set(SHAKEDOWN_PIN_doctest
  OLDEST 2.4.11 CONDA doctest=2.5.2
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
