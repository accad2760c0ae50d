// One GPU shown as two. Both ordinals share the real context, so any access would work; the ledger
// refuses what two real GPUs would refuse.
#pragma once

#include "ledger.hpp"

#include <cuda.h>

namespace fault {

/// Whether FAULT_PEERS is set.
bool peers_are_simulated();

ledger& the_ledger();

/// The simulated GPU that is current on this thread.
int& current_device();

/// Enters an allocation that has just been made, on the wrong GPU if that fault was due.
void place(CUdeviceptr address, std::size_t bytes, int device, CUmemoryPool pool);

/// Says what the program did wrong, and returns `status`.
CUresult refuse(CUresult status, const char* why);

} // namespace fault
