#include "trace/wire.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* A socket for each record: one that was kept could be closed by the program, and reused. */
void trace_send(const char *socket_path, trace_record *record)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
    record->pid = getpid();
    record->thread = (int32_t)syscall(SYS_gettid);

    int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (sender < 0)
        return;
    while (sendto(sender, record, sizeof *record, MSG_NOSIGNAL, (struct sockaddr *)&address,
                  sizeof address) < 0 &&
           errno == EINTR)
        continue;
    close(sender);
}
