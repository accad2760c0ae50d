cmake_minimum_required(VERSION 3.25)
project(sm_sweep LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(sm_sweep TOPIC compute ORDER 1600
  NEEDS "cooperative launch" INSTRUCTIONS 80 "wmma.mma.*bf16"
  SUMMARY "Give every SM the same work, and name the one that gets it wrong")

add_mistake(one_bit SUMMARY "Flip the last bit of one multiply-add, once, on SM 5"
  FILE work.cuh REPLACE "all.add(cuda::std::fma(a, b, c));"
  WITH "Real sum = cuda::std::fma(a, b, c);
        NV_IF_TARGET(NV_IS_DEVICE, (if (cuda::ptx::get_sreg_smid() == 5 && thread == 77 && draw == 300)
                                      reinterpret_cast<unsigned&>(sum) ^= 1;))
        all.add(sum);"
  GIVES mismatch SAYS "FP32: wrong on SM 5 ")

add_mistake(one_bit_of_sine SUMMARY "The same for a sine, which the host cannot check"
  FILE work.cuh REPLACE "__sinf(small),"
  WITH "__uint_as_float(__float_as_uint(__sinf(small)) ^
                        (cuda::ptx::get_sreg_smid() == 5 && thread == 77 && draw == 300)),"
  GIVES mismatch SAYS "special functions: wrong on SM 5 ")
