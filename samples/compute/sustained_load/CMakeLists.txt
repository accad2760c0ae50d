cmake_minimum_required(VERSION 3.25)
project(sustained_load LANGUAGES NONE)
find_package(Shakedown REQUIRED HINTS ../../../cmake)

add_sample(sustained_load TOPIC compute ORDER 1605 ALONE_ON_GPU SECONDS 3 OPEN_ENDED
  SPECIFIC_TO 90 INSTRUCTIONS 80 "wmma.mma.*bf16"
  METRICS bf16 fp32 fp32_of_peak fp64
  SUMMARY "Run checked arithmetic and memory traffic at full power")

add_mistake(one_bit SUMMARY "Flip the last bit of one BF16 result, once, on SM 5"
  REPLACE "const auto results = unit.pass(pass);"
  WITH "auto results = unit.pass(pass);
        static int flips = 0;
        if constexpr (cuda::std::is_same_v<Unit, units::bf16>)
          if (pass == 1 && proof::this_sm() == 5 && atomicAdd(&flips, 1) == 0)
            reinterpret_cast<unsigned&>(results.back()) ^= 1;"
  GIVES mismatch SAYS "bf16: wrong on SM 5 ")
