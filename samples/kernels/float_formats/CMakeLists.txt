cmake_minimum_required(VERSION 3.25)
project(float_formats LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(float_formats TOPIC kernels ORDER 1240
  REQUIRES memory_pools
  INSTRUCTIONS 89 cvt.rn.f16.f32 cvt.rn.bf16.f32 cvt.rn.satfinite.e5m2x2.f32 cvt.rn.satfinite.e4m3x2.f32
  SUMMARY "Convert to and from FP16, BF16 and FP8, and see how each rounds")

add_mistake(double_rounding SUMMARY "Narrow to FP8 in two steps, by way of FP16"
  REPLACE "Format{x}" WITH "Format{sizeof(Format) == 1 ? static_cast<float>(__half{x}) : x}"
  GIVES mismatch SAYS "3\\. FP8")
