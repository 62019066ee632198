// Written by memfuzz: the little of a C library that driver.c uses, so that clang and lld
// can build it for any Linux target without one.
#include <stdarg.h>
#include <stddef.h>

// The number comes last, which leaves the arguments where most kernels want them.
long system_call(long a, long b, long c, long d, long e, long f, long number);
#define SYSTEM_CALL(code) __asm__(".text\n.p2align 2\n.globl system_call\n.type system_call, %function\nsystem_call:\n" code)

#if __aarch64__
SYSTEM_CALL("mov x8, x6\n svc 0\n ret");
#elif __arm__
SYSTEM_CALL("push {r4, r5, r7, lr}\n add r7, sp, #16\n ldm r7, {r4, r5, r7}\n svc 0\n pop {r4, r5, r7, pc}");
#elif __riscv
SYSTEM_CALL("mv a7, a6\n ecall\n ret");
#elif __loongarch__
SYSTEM_CALL("move $a7, $a6\n syscall 0\n ret");
#elif __powerpc__
SYSTEM_CALL("mr 0, 9\n sc\n blr");
#elif __mips64
SYSTEM_CALL("move $2, $10\n syscall\n jr $31\n nop");
#elif __mips__
SYSTEM_CALL("lw $2, 24($sp)\n syscall\n jr $31\n nop");
#elif __s390x__
SYSTEM_CALL("lg %r1, 168(%r15)\n svc 0\n br %r14");
#elif __i386__
SYSTEM_CALL("push %ebx\n mov 8(%esp), %ebx\n mov 12(%esp), %ecx\n mov 16(%esp), %edx\n"
            "mov 32(%esp), %eax\n int $0x80\n pop %ebx\n ret");
#endif

#if __aarch64__ || __riscv || __loongarch__
enum { SYS_EXIT = 93, SYS_WRITE = 64, SYS_MMAP = 222, MAP_ANONYMOUS = 0x20 };
#elif __arm__
enum { SYS_EXIT = 1, SYS_WRITE = 4, SYS_MMAP = 192, MAP_ANONYMOUS = 0x20 };
#elif __mips64
enum { SYS_EXIT = 5058, SYS_WRITE = 5001, SYS_MMAP = 5009, MAP_ANONYMOUS = 0x800 };
#elif __mips__
enum { SYS_EXIT = 4001, SYS_WRITE = 4004, SYS_MMAP = 4090, MAP_ANONYMOUS = 0x800 };
#else
enum { SYS_EXIT = 1, SYS_WRITE = 4, SYS_MMAP = 90, MAP_ANONYMOUS = 0x20 };
#endif
enum { PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 2, MAP_FIXED = 0x10 };

void *mmap(void *at, size_t size, int protection, int flags, int file, long offset) {
#if __s390x__ || __i386__
  long arguments[] = {(long)at, size, protection, flags, file, offset};
  return (void *)system_call((long)arguments, 0, 0, 0, 0, 0, SYS_MMAP);
#else
  return (void *)system_call((long)at, size, protection, flags, file, offset, SYS_MMAP);
#endif
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t n = 0; n < size; n++) {
    size_t i = to < from ? n : size - 1 - n;
    ((char *)to)[i] = ((const char *)from)[i];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  while (size) ((char *)to)[--size] = byte;
  return to;
}

static void putchar(char c) { system_call(1, (long)&c, 1, 0, 0, 0, SYS_WRITE); }

// Knows %s, %02x and %016llx.
static void printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format; format++) {
    if (*format != '%') {
      putchar(*format);
    } else if (*++format == 's') {
      for (const char *s = va_arg(arguments, const char *); *s; s++) putchar(*s);
    } else {
      int is_byte = format[1] == '2';
      unsigned long long x = is_byte ? (unsigned long long)va_arg(arguments, int) << 56 : va_arg(arguments, unsigned long long);
      for (int n = is_byte ? 2 : 16; n > 0; n--, x <<= 4) putchar("0123456789abcdef"[x >> 60]);
      format += is_byte ? 2 : 5;
    }
  }
  va_end(arguments);
}

int main(void);

#if __i386__
__attribute__((force_align_arg_pointer))
#endif
void start(void) { system_call(main(), 0, 0, 0, 0, 0, SYS_EXIT); }

#if __mips__
void __start(void) __attribute__((alias("start")));
#elif __s390x__
// A function may write to the 160 bytes that its caller sets aside.
__asm__(".text\n.globl _start\n_start: aghi %r15, -160\n jg start");
#else
void _start(void) __attribute__((alias("start")));
#endif
