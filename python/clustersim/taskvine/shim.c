/*
 * Preloaded into Python, this gives TaskVine's manager a virtual clock, virtual connections, fixed entropy and fixed
 * addresses. It decides nothing: whenever the manager waits, it reports what was done and asks what happens next.
 * sim/systems/taskvine/node/shim-lines.ts describes the lines. Until shim_start, every call passes through.
 */
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The function of this name that the shim hides. */
#define REAL(name) ({ static __typeof__(name) *real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })
#define UNUSED __attribute__((unused))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

#define ITEM_SEPARATOR "\x1e"
#define NEWLINE_STAND_IN '\x1f'
#define END_OF_RUN '\x04'
/* Above any real descriptor, so that the kernel refuses every call on a virtual socket that is not handled here. */
#define LISTENER_FD (1 << 30)
/* Linux's largest send buffer, by default. */
#define SEND_BUFFER_BYTES (4 << 20)
/* Above any real process id. */
#define VIRTUAL_PID 5000000
#define VIRTUAL_PORT 9123
/* A manager that spins must still answer before it counts as hung. */
#define MOST_UNREPORTED_WAITS 1000

/* Received text, or else the zeros that stand for a file's contents. */
struct chunk {
  struct chunk *next;
  int64_t bytes_left;
  const char *text;
  char storage[];
};

struct connection {
  struct chunk *first, *last;
  uint32_t peer_address;
  int64_t unacknowledged_bytes;
  bool has_peer_closed;
};

static bool is_active;
static int64_t epoch_us, now_us;
/* Nothing can arrive before this time, so earlier waits need no exchange. */
static int64_t horizon_us;
static int64_t cpu_at_resume_ns;
static bool has_flushed_log, has_commands;
static FILE *input, *output, *report;
static char *report_text, *answer;
static size_t report_size, answer_size;
static const char *commands;
/* They are numbered from 1, in the order of their arrival. */
static struct connection *connections;
static int connection_count, accepted_count;
/* The one file of the workload that is open. Its contents are never really read or written. */
static int data_fd = -1;
static int64_t data_bytes_written;

static struct connection *connection_of(int fd) {
  return fd > LISTENER_FD && fd - LISTENER_FD <= connection_count ? &connections[fd - LISTENER_FD - 1] : NULL;
}

static int fail(int code) {
  errno = code;
  return -1;
}

/* The exchange with the simulator */

static int64_t cpu_ns(void) {
  struct timespec used;
  REAL(clock_gettime)(CLOCK_PROCESS_CPUTIME_ID, &used);
  return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

static void begin_item(const char *kind, int fd) {
  fprintf(report, "%s %jd %d ", kind, (intmax_t)now_us, fd - LISTENER_FD);
}

static void receive(struct connection *to, const char *text, int64_t bytes) {
  struct chunk *chunk = calloc(1, sizeof *chunk + (text ? bytes : 0));
  chunk->bytes_left = bytes;
  chunk->text = text ? chunk->storage : NULL;
  for (int64_t i = 0; text && i < bytes; i++) {
    chunk->storage[i] = text[i] == NEWLINE_STAND_IN ? '\n' : text[i];
  }
  *(to->first ? &to->last->next : &to->first) = chunk;
  to->last = chunk;
}

static void take_item(char *item) {
  const char *kind = strsep(&item, " ");
  int number = atoi(strsep(&item, " "));
  if (!strcmp(kind, "commands")) {
    commands = item;
  } else if (!strcmp(kind, "open")) {
    connections = realloc(connections, ++connection_count * sizeof *connections);
    connections[number - 1] = (struct connection){.peer_address = atoll(item)};
  } else if (!strcmp(kind, "text")) {
    receive(&connections[number - 1], item, strlen(item));
  } else if (!strcmp(kind, "zeros")) {
    receive(&connections[number - 1], NULL, atoll(item));
  } else if (!strcmp(kind, "acknowledge")) {
    connections[number - 1].unacknowledged_bytes -= atoll(item);
  } else {
    connections[number - 1].has_peer_closed = true;
  }
}

static void exchange(const char *wait_kind, int64_t until_us) {
  intmax_t used_ns = cpu_ns() - cpu_at_resume_ns;
  fprintf(report, "%s %jd %jd %jd %d\n", wait_kind, (intmax_t)now_us, (intmax_t)until_us, used_ns, has_flushed_log);
  REAL(fflush)(report);
  fwrite(report_text, 1, report_size, output);
  REAL(fflush)(output);
  rewind(report);
  has_flushed_log = false;

  ssize_t length = getline(&answer, &answer_size, input);
  if (length <= 0 || answer[0] == END_OF_RUN) {
    REAL(fflush)(NULL);
    _exit(0);
  }
  answer[length - 1] = '\0';
  char *items = answer, *head = strsep(&items, ITEM_SEPARATOR);
  now_us = strtoll(head, &head, 10);
  horizon_us = strtoll(head, &head, 10);
  has_commands = atoi(head);
  while (items) {
    take_item(strsep(&items, ITEM_SEPARATOR));
  }
  cpu_at_resume_ns = cpu_ns();
}

/* Returns at that time, or as soon as something has arrived. */
static void wait_until(const char *wait_kind, int64_t until_us) {
  static int unreported_waits;
  if (until_us < horizon_us && ftell(report) == 0 && !has_flushed_log && ++unreported_waits < MOST_UNREPORTED_WAITS) {
    now_us = until_us;
  } else {
    unreported_waits = 0;
    exchange(wait_kind, until_us);
  }
}

/* What the driver calls */

void shim_start(int input_fd, int output_fd, int64_t epoch, int64_t start_us) {
  input = fdopen(input_fd, "r");
  output = fdopen(output_fd, "w");
  report = open_memstream(&report_text, &report_size);
  epoch_us = epoch;
  now_us = horizon_us = start_us;
  cpu_at_resume_ns = cpu_ns();
  is_active = true;
}

void shim_set_clock(int64_t time_us) { now_us = time_us; }

int64_t shim_clock(void) { return now_us; }

bool shim_has_commands(void) { return has_commands; }

/* Passes on the driver's news, and gives the commands for it. */
const char *shim_turn(const char *news) {
  begin_item("news", LISTENER_FD);
  fprintf(report, "%s" ITEM_SEPARATOR, news);
  commands = "[]";
  exchange("turn", now_us);
  return commands;
}

/* Time. Each reading of the fine clock takes a microsecond, so that a loop that watches the clock comes to an end. */

/* Versions of glibc declare it differently. */
int read_fine_clock(struct timeval *time, void *zone) __asm__("gettimeofday");
int read_fine_clock(struct timeval *time, void *zone) {
  if (!is_active) {
    return REAL(gettimeofday)(time, zone);
  }
  int64_t time_us = epoch_us + now_us++;
  *time = (struct timeval){time_us / 1000000, time_us % 1000000};
  return 0;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (!is_active) {
    return REAL(clock_gettime)(clock, time);
  }
  *time = (struct timespec){(epoch_us + now_us) / 1000000, (epoch_us + now_us) % 1000000 * 1000};
  return 0;
}

time_t time(time_t *copy) {
  time_t seconds = is_active ? (epoch_us + now_us) / 1000000 : REAL(time)(NULL);
  return copy ? *copy = seconds : seconds;
}

static int sleep_us(int64_t span_us) {
  for (int64_t until_us = now_us + span_us; now_us < until_us;) {
    wait_until("blocked", until_us);
  }
  return 0;
}

int usleep(useconds_t span_us) { return is_active ? sleep_us(span_us) : REAL(usleep)(span_us); }

unsigned sleep(unsigned seconds) {
  return is_active ? (unsigned)sleep_us(seconds * INT64_C(1000000)) : REAL(sleep)(seconds);
}

int nanosleep(const struct timespec *span, struct timespec *rest) {
  return is_active ? sleep_us(span->tv_sec * INT64_C(1000000) + span->tv_nsec / 1000) : REAL(nanosleep)(span, rest);
}

/* Connections */

static int count_ready(struct pollfd *fds, nfds_t count) {
  int ready = 0;
  for (nfds_t i = 0; i < count; i++) {
    const struct connection *c = connection_of(fds[i].fd);
    bool can_read = c ? c->first || c->has_peer_closed : fds[i].fd == LISTENER_FD && accepted_count < connection_count;
    bool can_write = c && (c->unacknowledged_bytes < SEND_BUFFER_BYTES || c->has_peer_closed);
    fds[i].revents = fds[i].events & ((can_read ? POLLIN : 0) | (can_write ? POLLOUT : 0));
    ready += fds[i].revents != 0;
  }
  return ready;
}

/* glibc declares that it only writes to `fds`. */
int wait_for_sockets(struct pollfd *fds, nfds_t count, int timeout_ms) __asm__("poll");
int wait_for_sockets(struct pollfd *fds, nfds_t count, int timeout_ms) {
  if (!is_active) {
    return REAL(poll)(fds, count, timeout_ms);
  }
  int64_t until_us = now_us + (timeout_ms < 0 ? INT32_MAX : timeout_ms) * INT64_C(1000);
  /* Only its main loop listens for new workers. */
  const char *wait_kind = count > 0 && fds[0].fd == LISTENER_FD ? "idle" : "blocked";
  int ready = count_ready(fds, count);
  do {
    wait_until(wait_kind, ready ? now_us : until_us);
    ready = count_ready(fds, count);
  } while (!ready && now_us < until_us);
  return ready;
}

int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, UNUSED size_t size) {
  return wait_for_sockets(fds, count, timeout_ms);
}

int socket(int domain, int type, int protocol) {
  return is_active ? LISTENER_FD : REAL(socket)(domain, type, protocol);
}

int bind(int fd, __CONST_SOCKADDR_ARG address, socklen_t size) {
  return fd == LISTENER_FD ? 0 : REAL(bind)(fd, address, size);
}

int listen(int fd, int backlog) { return fd == LISTENER_FD ? 0 : REAL(listen)(fd, backlog); }

int setsockopt(int fd, int level, int name, const void *value, socklen_t size) {
  return fd >= LISTENER_FD ? 0 : REAL(setsockopt)(fd, level, name, value, size);
}

int fcntl(int fd, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  return fd >= LISTENER_FD ? 0 : REAL(fcntl)(fd, command, argument);
}

int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

int accept(int fd, __SOCKADDR_ARG address, socklen_t *restrict size) {
  if (fd != LISTENER_FD) {
    return REAL(accept)(fd, address, size);
  }
  return accepted_count < connection_count ? LISTENER_FD + ++accepted_count : fail(EAGAIN);
}

static int give_address(uint32_t host, int port, __SOCKADDR_ARG address, socklen_t *size) {
  *address.__sockaddr_in__ = (struct sockaddr_in){AF_INET, htons(port), {htonl(host)}, {0}};
  *size = sizeof(struct sockaddr_in);
  return 0;
}

int getsockname(int fd, __SOCKADDR_ARG address, socklen_t *restrict size) {
  return fd >= LISTENER_FD ? give_address(0, VIRTUAL_PORT, address, size) : REAL(getsockname)(fd, address, size);
}

int getpeername(int fd, __SOCKADDR_ARG address, socklen_t *restrict size) {
  const struct connection *c = connection_of(fd);
  return c ? give_address(c->peer_address, 32768 + fd % 16384, address, size) : REAL(getpeername)(fd, address, size);
}

ssize_t read(int fd, void *buffer, size_t wanted) {
  struct connection *c = connection_of(fd);
  if (fd == data_fd) {
    memset(buffer, 0, wanted);
    return wanted;
  }
  if (!c) {
    return REAL(read)(fd, buffer, wanted);
  }
  size_t given = 0;
  while (c->first && given < wanted) {
    struct chunk *chunk = c->first;
    size_t bytes = MIN((int64_t)(wanted - given), chunk->bytes_left);
    if (chunk->text) {
      memcpy((char *)buffer + given, chunk->text, bytes);
      chunk->text += bytes;
    } else {
      memset((char *)buffer + given, 0, bytes);
    }
    given += bytes;
    if ((chunk->bytes_left -= bytes) == 0) {
      c->first = chunk->next;
      free(chunk);
    }
  }
  return given > 0 || c->has_peer_closed ? (ssize_t)given : fail(EAGAIN);
}

ssize_t write(int fd, const void *buffer, size_t bytes) {
  struct connection *c = connection_of(fd);
  const char *text = buffer;
  if (fd == data_fd) {
    data_bytes_written += bytes;
  } else if (!c) {
    return REAL(write)(fd, buffer, bytes);
  } else if (c->has_peer_closed) {
    return fail(EPIPE);
  } else if (bytes > 0 && text[0] == '\0') {
    if (c->unacknowledged_bytes >= SEND_BUFFER_BYTES) {
      return fail(EAGAIN);
    }
    c->unacknowledged_bytes += bytes;
  } else {
    begin_item("text", fd);
    for (size_t i = 0; i < bytes; i++) {
      fputc_unlocked(text[i] == '\n' ? NEWLINE_STAND_IN : text[i], report);
    }
    fputs(ITEM_SEPARATOR, report);
  }
  return bytes;
}

int close(int fd) {
  if (connection_of(fd)) {
    begin_item("close", fd);
    fputs(ITEM_SEPARATOR, report);
  } else if (fd == data_fd) {
    data_fd = -1;
    if (data_bytes_written > 0 && ftruncate(fd, data_bytes_written) != 0) {
      return -1;
    }
  }
  return fd >= LISTENER_FD ? 0 : REAL(close)(fd);
}

/* Nothing is looked up, and nothing of this machine shows. */

int getaddrinfo(const char *restrict host, const char *restrict service, const struct addrinfo *restrict hints,
                struct addrinfo **restrict found) {
  return is_active ? EAI_FAIL : REAL(getaddrinfo)(host, service, hints, found);
}

struct hostent *gethostbyname(const char *host) { return is_active ? NULL : REAL(gethostbyname)(host); }

struct passwd *getpwuid(uid_t user) {
  static struct passwd nobody = {"user", "", 0, 0, "user", "/", "/bin/sh"};
  return is_active ? &nobody : REAL(getpwuid)(user);
}

char *getlogin(void) { return is_active ? "user" : REAL(getlogin)(); }

pid_t getpid(void) { return is_active ? VIRTUAL_PID : REAL(getpid)(); }

/* Files */

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  int fd = REAL(open)(is_active && !strcmp(path, "/dev/urandom") ? "entropy" : path, flags, mode);
  if (is_active && fd >= 0 && !strncmp(path, "data/", 5)) {
    data_fd = fd;
    data_bytes_written = 0;
  }
  return fd;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int statfs(const char *path, struct statfs *status) {
  if (!is_active) {
    return REAL(statfs)(path, status);
  }
  *status = (struct statfs){.f_bsize = 4096, .f_blocks = 1L << 40, .f_bfree = 1L << 40, .f_bavail = 1L << 40};
  return 0;
}

int statfs64(const char *path, struct statfs64 *status) { return statfs(path, (struct statfs *)status); }

/* The manager flushes each line of its transactions log, which the simulator follows. */
int fflush(FILE *stream) {
  has_flushed_log = is_active;
  return REAL(fflush)(stream);
}
