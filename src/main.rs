/// The system's allocator hands each large matrix back to the kernel, and faults its pages in again for the next.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    hare::main()
}
