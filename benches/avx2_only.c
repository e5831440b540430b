// Preloaded, it makes a program see a processor with AVX2 and nothing newer. It needs Linux with `cpuid_fault`.

#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static const unsigned AVX512_IN_EBX = 0xdc230000, AVX512_IN_ECX = 0x00005842, AVX512_AND_AMX_IN_EDX = 0x03c0010c;

static void answer_cpuid(int number, siginfo_t *details, void *context) {
    (void)details;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const unsigned char *code = (const unsigned char *)registers[REG_RIP];
    if (code[0] != 0x0f || code[1] != 0xa2) {
        signal(number, SIG_DFL);
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && subleaf == 0) {
        b &= ~AVX512_IN_EBX;
        c &= ~AVX512_IN_ECX;
        d &= ~AVX512_AND_AMX_IN_EDX;
    } else if (leaf == 7) {
        // AVX-VNNI and all that came after it.
        a = b = c = d = 0;
    }
    registers[REG_RAX] = a;
    registers[REG_RBX] = b;
    registers[REG_RCX] = c;
    registers[REG_RDX] = d;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void trap_cpuid(void) {
    struct sigaction action = {.sa_sigaction = answer_cpuid, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0) != 0) {
        perror("this processor cannot hide its features");
        _exit(1);
    }
}
