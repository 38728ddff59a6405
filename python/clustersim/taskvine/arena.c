/*
 * The manager orders its workers by the addresses of their records. So its own allocations come from a fixed place,
 * whatever the environment, the paths and address randomisation do to the rest of the heap.
 */
#define _GNU_SOURCE
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);

/* Far from where Linux puts programs, libraries and heaps. */
#define ARENA_START ((char *)0x2000000000)
#define GROWTH_BYTES (64 << 20)
#define ALIGNMENT 16
/* Sizes up to this are rounded up to the alignment, and larger ones to a power of two. */
#define SMALL_BYTES 4096
#define SMALL_CLASSES (SMALL_BYTES / ALIGNMENT)

struct block {
  struct block *next_free;
  uint32_t size_class;
  bool is_free;
};

static uintptr_t library_start, library_end;
static char *unused, *mapped_end = ARENA_START;
static struct block *free_blocks[SMALL_CLASSES + 64];

static int find_library(struct dl_phdr_info *object, __attribute__((unused)) size_t size, void *name) {
  for (int i = 0; strstr(object->dlpi_name, name) && i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type == PT_LOAD && object->dlpi_phdr[i].p_flags & PF_X) {
      library_start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
      library_end = library_start + object->dlpi_phdr[i].p_memsz;
    }
  }
  return library_end != 0;
}

/* The offset varies the order with the seed, as address randomisation does between real runs. */
bool arena_start(const char *library_name, int offset) {
  unused = ARENA_START + offset * ALIGNMENT;
  return dl_iterate_phdr(find_library, (void *)library_name);
}

static bool is_library(void *caller) { return (uintptr_t)caller >= library_start && (uintptr_t)caller < library_end; }

static bool is_ours(void *memory) { return (char *)memory >= ARENA_START && (char *)memory < mapped_end; }

static size_t size_of(uint32_t size_class) {
  return size_class <= SMALL_CLASSES ? size_class * ALIGNMENT : (size_t)1 << (size_class - SMALL_CLASSES);
}

static void *allocate(size_t bytes) {
  if (bytes > UINT32_MAX) {
    return NULL;
  }
  uint32_t size_class = bytes <= SMALL_BYTES ? bytes / ALIGNMENT + (bytes % ALIGNMENT != 0 || bytes == 0)
                                             : (size_t)SMALL_CLASSES + 64 - __builtin_clzl(bytes - 1);
  struct block *block = free_blocks[size_class];
  if (block) {
    free_blocks[size_class] = block->next_free;
  } else {
    block = (struct block *)unused;
    unused += sizeof *block + size_of(size_class);
  }
  for (; mapped_end < unused; mapped_end += GROWTH_BYTES) {
    if (mmap(mapped_end, GROWTH_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != mapped_end) {
      fputs("there is no memory left at the address that clustersim keeps for the manager\n", stderr);
      abort();
    }
  }
  *block = (struct block){.size_class = size_class};
  return block + 1;
}

void *malloc(size_t bytes) { return is_library(__builtin_return_address(0)) ? allocate(bytes) : __libc_malloc(bytes); }

void *calloc(size_t count, size_t bytes) {
  size_t total;
  if (!is_library(__builtin_return_address(0)) || __builtin_mul_overflow(count, bytes, &total)) {
    return __libc_calloc(count, bytes);
  }
  void *memory = allocate(total);
  return memory ? memset(memory, 0, total) : NULL;
}

char *strdup(const char *text) {
  size_t bytes = strlen(text) + 1;
  char *copy = is_library(__builtin_return_address(0)) ? allocate(bytes) : __libc_malloc(bytes);
  return copy ? memcpy(copy, text, bytes) : NULL;
}

char *__strdup(const char *text) __attribute__((alias("strdup"), malloc, nonnull, nothrow, leaf));

static void release(struct block *block) {
  if (block->is_free) {
    fputs("double free\n", stderr);
    abort();
  }
  /* glibc overwrites as much, so a use after free shows here when it would there. */
  memset(block + 1, 0xa5, ALIGNMENT);
  block->is_free = true;
  block->next_free = free_blocks[block->size_class];
  free_blocks[block->size_class] = block;
}

void free(void *memory) {
  if (is_ours(memory)) {
    release((struct block *)memory - 1);
  } else {
    __libc_free(memory);
  }
}

void *realloc(void *memory, size_t bytes) {
  if (!is_ours(memory)) {
    return __libc_realloc(memory, bytes);
  }
  struct block *block = (struct block *)memory - 1;
  size_t old_bytes = size_of(block->size_class);
  void *moved = bytes <= old_bytes ? memory : allocate(bytes);
  if (moved && moved != memory) {
    memcpy(moved, memory, old_bytes);
    release(block);
  }
  return moved;
}
