/* The `herdrmux` command, where there is a C compiler. It passes an ordinary tmux command to a
 * running server, without Python's start. In any other case, and in any doubt, it becomes the
 * Python launcher (herdrmux/cli/launcher.py), whose behaviour is the one to follow.
 *
 * hatch_build.py defines VERSION, TMUX_VERSION, VERBS and SCRIPT.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#if defined(__APPLE__)
#include <mach-o/dyld.h>
#define st_mtim st_mtimespec
#elif defined(__linux__)
#include <sys/auxv.h>
#else
#error "only Linux and macOS tell a program by which path it was run"
#endif

/* As in herdrmux/wire/tmux_protocol.py. */
enum {
    PROTOCOL_VERSION = 8, HEADER_SIZE = 16, MAX_BODY = 16384 - HEADER_SIZE,
    MSG_VERSION = 12, IDENTIFY_TERM = 101, IDENTIFY_TTY = 102, IDENTIFY_STDIN = 104,
    IDENTIFY_ENVIRON = 105, IDENTIFY_DONE = 106, IDENTIFY_PID = 107, IDENTIFY_CWD = 108,
    IDENTIFY_FEATURES = 109, IDENTIFY_STDOUT = 110, IDENTIFY_LONG_FLAGS = 111,
    COMMAND = 200, EXIT = 203, SHUTDOWN = 210, EXEC = 217,
    READ_OPEN = 300, READ_DATA = 301, READ_DONE = 302, WRITE_OPEN = 303, WRITE_DATA = 304,
    WRITE_READY = 305, WRITE_CLOSE = 306, READ_CANCEL = 307,
    FLAG_LOGIN = 0x2, FLAG_UTF8 = 0x10000, FEATURE_256 = 0x1,
};
#define HAS_DESCRIPTOR 0x80000000u
#define ATTACH_OR_CREATE "\001attach-or-create"
/* macOS fails a message with descriptors that does not fit its buffer of 8 KiB. */
#define MOST_WITH_DESCRIPTORS (7 << 10)
#define MOST_OPEN_FILES 64
#define FORMAT(array, ...) (snprintf(array, sizeof array, __VA_ARGS__) < (int)sizeof array)

struct invocation {
    bool is_tmux, wants_version, never_starts;
    const char *socket_path, *socket_name;
    uint64_t flags;
    int32_t features;
    char **words;
};
struct bytes { char *data; size_t size, room; };
/* A zero follows what was received, so that text in it always ends. */
union body { int32_t ints[3]; char text[MAX_BODY + 2]; };

extern char **environ;

static _Noreturn void fail(const char *what, int error) {
    fprintf(stderr, error ? "%s: %s\n" : "%s\n", what, strerror(error));
    exit(1);
}

static bool equals(const char *a, const char *b) { return strcmp(a, b) == 0; }
static bool begins(const char *text, const char *start) { return strstr(text, start) == text; }

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_among(const char *word, const char *const *names) {
    while (*names && !equals(word, *names)) names++;
    return *names != NULL;
}

/* Empty if it cannot be read. */
static void read_start(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_NONBLOCK);
    ssize_t size = file < 0 ? 0 : read(file, text, room - 1);
    text[size < 0 ? 0 : size] = '\0';
    if (file >= 0) close(file);
}

/* ---- Becoming the Python launcher ---- */

/* What a script would have as its argv[0]: a link's own name, and never a bare word of PATH. */
static char *called_path(void) {
#ifdef __APPLE__
    static char path[PATH_MAX];
    uint32_t room = sizeof path;
    return _NSGetExecutablePath(path, &room) == 0 ? path : "";
#else
    char *path = (char *)getauxval(AT_EXECFN);
    return path ? path : "";
#endif
}

/* The installer has written its Python into the first line of the script beside this program. */
static _Noreturn void become_python(int argc, char **argv) {
    char folder[PATH_MAX], script[PATH_MAX], line[PATH_MAX], beside[PATH_MAX];
    if (!realpath(called_path(), folder)) fail(called_path(), errno);
    *strrchr(folder, '/') = '\0';
    if (!FORMAT(script, "%s/%s", folder, SCRIPT)) fail(folder, ENAMETOOLONG);
    if (access(script, R_OK) != 0) {
        fprintf(stderr, "herdrmux cannot be moved or copied; link to it instead\n");
        fail(script, errno);
    }

    char **words = calloc((size_t)argc + 5, sizeof *words);
    if (!words) fail("herdrmux", errno);
    words[1] = "-EP"; /* ISOLATION, in herdrmux/system/own_process/environment.py */
    words[2] = script;
    words[3] = called_path();
    for (int at = 1; at < argc; at++) words[3 + at] = argv[at];

    read_start(script, line, sizeof line);
    line[strcspn(line, "\r\n")] = '\0';
    words[0] = line + strspn(line, "#! ");
    char *name = strrchr(line, '/');
    if (name && begins(name, "/py")) {
        name[strcspn(name, " ")] = '\0'; /* without its flags */
        execv(words[0], words);
    }
    /* For a path that is long, has a space or may move, uv writes a line of shell instead. */
    if (FORMAT(beside, "%s/../pyvenv.cfg", folder) && access(beside, F_OK) == 0
        && FORMAT(beside, "%s/python", folder))
        execv(words[0] = beside, words);
    execv(script, words + 2);
    fprintf(stderr, "cannot run the Python of ");
    fail(script, errno);
}

/* ---- Whether this is an ordinary command, and for which server ---- */

static bool read_flags(char **words, struct invocation *call) {
    while (*words && words[0][0] == '-' && words[0][1]) {
        const char *flag = *words++ + 1;
        if (equals(flag, "-")) break;
        for (; *flag && !strchr("fLS", *flag); flag++) {
            if (!strchr("2lNquVv", *flag)) return false;
            if (*flag == '2') call->features |= FEATURE_256;
            if (*flag == 'l') call->flags |= FLAG_LOGIN;
            if (*flag == 'u') call->flags |= FLAG_UTF8;
            if (*flag == 'N') call->never_starts = true;
            if (*flag == 'V') call->wants_version = true;
        }
        if (!*flag) continue;
        const char *value = flag[1] ? flag + 1 : *words++;
        if (!value) return false;
        if (*flag == 'L') call->socket_name = value;
        if (*flag == 'S') call->socket_path = value;
    }
    call->words = words;
    return true;
}

static bool is_ordinary(char **argv, struct invocation *call) {
    static const char *const verbs[] = {VERBS, NULL};
    const char *name = base_name(called_path());
    call->is_tmux = equals(name, "tmux");
    if (!*argv || !(call->is_tmux || equals(name, "herdrmux")) || !read_flags(argv + 1, call))
        return false;
    for (int stream = 0; stream < 3; stream++)
        if (fcntl(stream, F_GETFD) < 0) return false;
    const char *first = *call->words;
    return !first || (*first != '-' && (call->is_tmux || !is_among(first, verbs)));
}

static bool starts_server(const char *name) {
    static const char *const aliases[] = {"attach", "lscm", "lsk", "new", "start", NULL};
    if (is_among(name, aliases)) return true;
    if (begins("list-c", name) || begins("new-", name) || begins("s", name)) return false;
    return begins("attach-session", name) || begins("list-commands", name)
        || begins("list-keys", name) || begins("new-session", name) || begins("start-server", name);
}

static bool may_start_server(const struct invocation *call) {
    bool starts = !*call->words, is_name = true;
    for (char **word = call->words; *word; word++) {
        char name[32];
        int length = (int)strlen(*word);
        bool ends = length && (*word)[length - 1] == ';';
        starts |= is_name && FORMAT(name, "%.*s", length - ends, *word) && starts_server(name);
        is_name = ends;
    }
    return starts && !call->never_starts;
}

static bool find_socket(const struct invocation *call, struct sockaddr_un *address) {
    const char *inherited = variable("TMUX"), *base = variable("TMUX_TMPDIR");
    int length = (int)strcspn(inherited, ",");
    if (call->socket_path) return FORMAT(address->sun_path, "%s", call->socket_path);
    if (length && !call->socket_name) return FORMAT(address->sun_path, "%.*s", length, inherited);

    char real[PATH_MAX], folder[PATH_MAX];
    struct stat status;
    const char *name = call->socket_name ? call->socket_name : "herdrmux";
    return realpath(*base ? base : "/tmp", real)
        && FORMAT(folder, "%s/tmux-%lu", real, (unsigned long)getuid())
        && lstat(folder, &status) == 0 && status.st_uid == getuid() && !(status.st_mode & 07)
        && FORMAT(address->sun_path, "%s/%s", folder, name);
}

/* The version in the socket's marker, which may be empty; NULL if the socket is not marked. */
static const char *marked_version(const char *socket_path) {
    static char marker[256];
    char path[PATH_MAX], identity[64];
    struct stat status;
    if (stat(socket_path, &status) != 0 || !FORMAT(path, "%s.herdrmux", socket_path)) return NULL;
    snprintf(identity, sizeof identity, "%llu %lld\n", (unsigned long long)status.st_ino,
             status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec);
    read_start(path, marker, sizeof marker);
    if (!begins(marker, identity)) return NULL;
    char *version = marker + strlen(identity);
    version[strcspn(version, "\n")] = '\0';
    return version;
}

/* -1 unless a server of ours is there. It does not wait, since the socket may be another's. */
static int connect_to_ours(const struct sockaddr_un *address) {
    struct sockaddr_un peer = {0};
    socklen_t size = sizeof peer;
    int server = *address->sun_path ? socket(AF_UNIX, SOCK_STREAM, 0) : -1;
    if (server < 0) return -1;
    if (fcntl(server, F_SETFD, FD_CLOEXEC) == 0 && fcntl(server, F_SETFL, O_NONBLOCK) == 0
        && connect(server, (const struct sockaddr *)address, sizeof *address) == 0
        && getpeername(server, (struct sockaddr *)&peer, &size) == 0
        && (memcmp(peer.sun_path, "/./", 3) == 0 || marked_version(address->sun_path))
        && fcntl(server, F_SETFL, 0) == 0)
        return server;
    close(server);
    return -1;
}

/* ---- The request ---- */

static void append(struct bytes *to, const void *data, size_t size) {
    if (to->size + size > to->room) {
        to->room = 2 * (to->size + size);
        if (!(to->data = realloc(to->data, to->room))) fail("herdrmux", errno);
    }
    if (size) memcpy(to->data + to->size, data, size);
    to->size += size;
}

static void add_message(struct bytes *to, uint32_t kind, const void *body, size_t size) {
    bool has_descriptor = kind == IDENTIFY_STDIN || kind == IDENTIFY_STDOUT;
    uint32_t length = (uint32_t)(HEADER_SIZE + size) | (has_descriptor ? HAS_DESCRIPTOR : 0);
    uint32_t header[] = {kind, length, PROTOCOL_VERSION, UINT32_MAX};
    append(to, header, sizeof header);
    append(to, body, size);
}

static void add_text(struct bytes *to, uint32_t kind, const char *text) {
    if (strlen(text) < MAX_BODY) add_message(to, kind, text, strlen(text) + 1);
}

static bool takes_utf8(void) {
    const char *locale = variable("LC_ALL");
    if (!*locale) locale = variable("LC_CTYPE");
    if (!*locale) locale = variable("LANG");
    return getenv("TMUX") || strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8");
}

static bool add_identification(struct bytes *to, const struct invocation *call) {
    char directory[PATH_MAX], resolved[PATH_MAX], term[257];
    const char *spelled = variable("PWD"), *tty = isatty(0) ? ttyname(0) : "";
    if (!tty || !getcwd(directory, sizeof directory)) return false;
    bool is_same = *spelled == '/' && realpath(spelled, resolved) && equals(resolved, directory);
    uint64_t flags = call->flags | (takes_utf8() ? FLAG_UTF8 : 0);
    int32_t pid = getpid();
    snprintf(term, sizeof term, "%.256s", variable("TERM"));

    add_message(to, IDENTIFY_LONG_FLAGS, &flags, sizeof flags);
    add_text(to, IDENTIFY_TERM, term);
    add_message(to, IDENTIFY_FEATURES, &call->features, sizeof call->features);
    add_text(to, IDENTIFY_TTY, tty);
    add_text(to, IDENTIFY_CWD, is_same ? spelled : directory);
    add_message(to, IDENTIFY_STDIN, NULL, 0);
    add_message(to, IDENTIFY_STDOUT, NULL, 0);
    add_message(to, IDENTIFY_PID, &pid, sizeof pid);
    for (char **entry = environ; *entry; entry++)
        if (strchr(*entry, '=')) add_text(to, IDENTIFY_ENVIRON, *entry);
    add_message(to, IDENTIFY_DONE, NULL, 0);
    return true;
}

static bool add_command(struct bytes *to, const struct invocation *call) {
    static char *bare[] = {ATTACH_OR_CREATE, NULL};
    char **words = *call->words || call->is_tmux ? call->words : bare;
    struct bytes body = {0};
    int32_t count = 0;
    while (words[count]) count++;
    append(&body, &count, sizeof count);
    for (; *words; words++) append(&body, *words, strlen(*words) + 1);
    add_message(to, COMMAND, body.data, body.size);
    free(body.data);
    return body.size <= MAX_BODY;
}

/* ---- The conversation ---- */

/* After a call that failed. A standard stream may have been left not blocking. */
static bool may_try_again(int descriptor, short event) {
    struct pollfd wanted = {descriptor, event, 0};
    return errno == EINTR || (errno == EAGAIN && (poll(&wanted, 1, -1) > 0 || errno == EINTR));
}

static bool write_all(int descriptor, const char *data, size_t size) {
    for (ssize_t written; size; data += written, size -= (size_t)written)
        while ((written = write(descriptor, data, size)) < 0)
            if (!may_try_again(descriptor, POLLOUT)) return false;
    return true;
}

static void print(int descriptor, const char *data, size_t size) {
    if (write_all(descriptor, data, size)) return;
    if (errno == EPIPE) exit(128 + SIGPIPE);
    fail("write error", errno);
}

static ssize_t read_some(int descriptor, void *data, size_t size) {
    ssize_t got;
    while ((got = read(descriptor, data, size)) < 0 && may_try_again(descriptor, POLLIN)) continue;
    return got;
}

static bool read_all(int descriptor, char *data, size_t size) {
    for (ssize_t got; size; data += got, size -= (size_t)got)
        if ((got = read_some(descriptor, data, size)) <= 0) return false;
    return true;
}

static void send_request(int server, const struct bytes *request) {
    const int streams[] = {0, 1};
    union { struct cmsghdr aligned; char room[128]; } control;
    size_t first = request->size < MOST_WITH_DESCRIPTORS ? request->size : MOST_WITH_DESCRIPTORS;
    struct iovec piece = {request->data, first};
    struct msghdr message = {.msg_iov = &piece, .msg_iovlen = 1, .msg_control = &control};
    memset(&control, 0, sizeof control);
    message.msg_controllen = CMSG_SPACE(sizeof streams);
    control.aligned.cmsg_level = SOL_SOCKET;
    control.aligned.cmsg_type = SCM_RIGHTS;
    control.aligned.cmsg_len = CMSG_LEN(sizeof streams);
    memcpy(CMSG_DATA(&control.aligned), streams, sizeof streams);
    ssize_t sent = sendmsg(server, &message, 0);
    if (sent >= 0) write_all(server, request->data + sent, request->size - (size_t)sent);
    else if (errno != EPIPE && errno != ECONNRESET && errno != ENOTCONN)
        fail("failed to send command", errno);
}

static bool send_message(int server, uint32_t kind, const void *body, size_t size) {
    static struct bytes message;
    message.size = 0;
    add_message(&message, kind, body, size);
    return write_all(server, message.data, message.size);
}

static void answer(int server, uint32_t kind, int32_t stream, int32_t error) {
    send_message(server, kind, (int32_t[]){stream, error}, 8);
}

static bool is_cancelled(int server) {
    int32_t kind = 0;
    return recv(server, &kind, 4, MSG_PEEK | MSG_DONTWAIT) == 4 && kind == READ_CANCEL;
}

static void send_file(int server, const union body *asked) {
    union body piece = {.ints = {asked->ints[0]}};
    int file = asked->ints[1] == 0 ? 0 : open(asked->text + 8, O_RDONLY);
    ssize_t size = file < 0 ? -1 : 0;
    while (file >= 0 && !is_cancelled(server)
           && (size = read_some(file, piece.text + 4, MAX_BODY - 4)) > 0
           && send_message(server, READ_DATA, &piece, 4 + (size_t)size))
        continue;
    answer(server, READ_DONE, asked->ints[0], size < 0 ? errno : 0);
    if (file > 0) close(file);
}

/* The server numbers streams from 1, so 0 finds a free place. */
static struct output { int32_t stream; int descriptor; } *output_of(int32_t stream) {
    static struct output outputs[MOST_OPEN_FILES];
    for (int at = 0; at < MOST_OPEN_FILES; at++)
        if (outputs[at].stream == stream) return &outputs[at];
    return NULL;
}

static int open_output(const union body *asked) {
    struct output *place = output_of(asked->ints[0]) ? output_of(asked->ints[0]) : output_of(0);
    int descriptor = asked->ints[1], flags = asked->ints[2] | O_WRONLY | O_CREAT | O_CLOEXEC;
    if (!place) return EMFILE;
    if (descriptor < 0 && (descriptor = open(asked->text + 12, flags, 0644)) < 0) return errno;
    *place = (struct output){asked->ints[0], descriptor};
    return 0;
}

static void leave_interrupted(int number) { _exit(128 + number); }

static _Noreturn void become_shell(const char *command) {
    const char *shell = command + strlen(command) + 1;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execl(shell, base_name(shell), "-c", command, (char *)NULL);
    fail(shell, errno);
}

/* The exit status; -1 if the server hung up without a word. */
static int converse(int server) {
    static union body body;
    uint32_t header[4];
    bool has_heard = false;
    while (read_all(server, (char *)header, sizeof header)) {
        size_t size = (size_t)(header[1] & 0xFFFF) - HEADER_SIZE;
        has_heard = true;
        if (size > MAX_BODY || !read_all(server, body.text, size)) break;
        memset(body.text + size, 0, size < 12 ? 14 - size : 2);
        struct output *output = body.ints[0] ? output_of(body.ints[0]) : NULL;
        switch (header[0]) {
        case WRITE_OPEN:
            answer(server, WRITE_READY, body.ints[0], open_output(&body));
            break;
        case WRITE_DATA:
            if (output && size > 4) print(output->descriptor, body.text + 4, size - 4);
            break;
        case WRITE_CLOSE:
            if (!output || output->descriptor <= 2) break;
            close(output->descriptor);
            output->stream = 0;
            break;
        case READ_OPEN:
            send_file(server, &body);
            break;
        case EXIT:
        case SHUTDOWN:
            if (body.text[4]) fprintf(stderr, "%s\n", body.text + 4);
            return body.ints[0] & 0xFF;
        case EXEC:
            become_shell(body.text);
        case MSG_VERSION:
            fail("protocol version mismatch", 0);
        }
    }
    if (has_heard) fail("server exited unexpectedly", 0);
    return -1;
}

static void suggest_upgrade(const char *socket_path) {
    const char *running = marked_version(socket_path);
    if (running && *running && !equals(running, VERSION))
        fprintf(stderr, "the server runs herdrmux %s, not %s: see `herdrmux upgrade`\n",
                running, VERSION);
}

int main(int argc, char **argv) {
    static const char version[] = "tmux " TMUX_VERSION "\n";
    static struct bytes request;
    struct invocation call = {0};
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int server;
    if (!is_ordinary(argv, &call)) become_python(argc, argv);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (call.wants_version) {
        print(1, version, sizeof version - 1);
        return 0;
    }
    if (!find_socket(&call, &address) || !add_identification(&request, &call)
        || !add_command(&request, &call) || (server = connect_to_ours(&address)) < 0)
        become_python(argc, argv);

    if (signal(SIGINT, leave_interrupted) == SIG_IGN) signal(SIGINT, SIG_IGN);
    send_request(server, &request);
    int status = converse(server);
    /* A server that is on its way out may accept a connection and then drop it. */
    if (status < 0 && may_start_server(&call)) become_python(argc, argv);
    if (status < 0) fail("server exited unexpectedly", 0);
    if (status && !call.is_tmux && isatty(2)) suggest_upgrade(address.sun_path);
    return status;
}
