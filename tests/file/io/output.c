/* A file appears whole or not at all. */
#include "file/common.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static texsurf_image *image;

static void write_text(const char *path, const char *text)
{
    write_file(path, (blob){(unsigned char *)strdup(text), strlen(text)});
}

static void set_up(void)
{
    image = noise(&(rng){1}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R8, 99, 99));
    write_text("old", "precious");
}

static void tear_down(void)
{
    texsurf_image_release(image);
}

static void assert_untouched(void)
{
    blob old = read_file("old");
    ck_assert(old.size == strlen("precious") && memcmp(old.data, "precious", old.size) == 0);
    free(old.data);
}

static void assert_nothing_left(void)
{
    assert_untouched();
    DIR *folder = opendir(".");
    ck_assert_ptr_nonnull(folder);
    for (struct dirent *entry; (entry = readdir(folder));)
        ck_assert_msg(strstr("old ..", entry->d_name), "%s is left", entry->d_name);
    closedir(folder);
}

static void assert_written(const char *path)
{
    texsurf_image *copy;
    ASSERT_OK(texsurf_file_load(path, NULL, &copy, &err));
    assert_copy(copy, image);
}

static int stop(void *user, uint64_t done, uint64_t total)
{
    if (user)
        raise(SIGKILL);
    return done <= total;
}

START_TEST(a_stopped_write_leaves_nothing)
{
    const texsurf_save_options *options =
        TEXSURF_SAVE_OPTIONS(.type = (texsurf_file_type)_i, .progress = stop);
    ck_assert_int_eq(texsurf_file_save(image, "old", options, &err), TEXSURF_E_IO);
    ck_assert_int_eq(texsurf_file_save(image, "new", options, &err), TEXSURF_E_IO);
    ASSERT_SAYS("new: stopped on request");
    assert_nothing_left();
}
END_TEST

static int follow_steps(void *user, uint64_t done, uint64_t total)
{
    uint64_t *last = user;
    ck_assert_uint_le(done - *last, 256 << 10);
    ck_assert_uint_le(done, total);
    *last = done;
    return 0;
}

/* At a high effort, 4 MiB take many seconds. */
START_TEST(packing_reports_its_progress_in_small_steps)
{
    uint32_t features = texsurf_file_type_get_features((texsurf_file_type)_i);
    uint64_t last = 0;
    texsurf_save_options *options =
        TEXSURF_SAVE_OPTIONS((texsurf_file_type)_i, .progress = follow_steps, .user = &last);
    if (features & TEXSURF_FILE_TAKES_COMPRESSION)
        options->compression = TEXSURF_COMPRESSION_ZLIB;
    else if (!(features & TEXSURF_FILE_TAKES_EFFORT))
        options->progress = NULL;
    texsurf_image *large =
        noise(&(rng){2}, TEXSURF_ARRAY_DESC(TEXSURF_SHAPE_2D, TEXSURF_FORMAT_R16, 512, 1024));
    ASSERT_OK(texsurf_file_save(large, "new", options, &err));
    ck_assert_int_eq(last >= texsurf_image_get_size(large), options->progress != NULL);
    texsurf_image_release(large);
}
END_TEST

START_TEST(a_killed_write_keeps_the_old_file)
{
    pid_t writer = fork();
    if (writer == 0)
        _exit((int)texsurf_file_save(
            image, "old", TEXSURF_SAVE_OPTIONS(TEXSURF_FILE_DDS, .progress = stop, .user = image),
            NULL));
    int status;
    ck_assert_int_eq(waitpid(writer, &status, 0), writer);
    ck_assert(WIFSIGNALED(status));
    assert_untouched();
}
END_TEST

START_TEST(a_write_without_room_leaves_nothing)
{
    struct rlimit before;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, before.rlim_max});
    texsurf_status status =
        texsurf_file_save(image, "old", TEXSURF_SAVE_OPTIONS(.type = (texsurf_file_type)_i), &err);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(status, TEXSURF_E_IO);
    ASSERT_SAYS("old: cannot write: File too large");
    assert_nothing_left();
}
END_TEST

START_TEST(a_closed_pipe_is_an_error_and_no_signal)
{
    int ends[2];
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0);
    signal(SIGPIPE, SIG_DFL);
    const texsurf_save_options *npy = TEXSURF_SAVE_OPTIONS(TEXSURF_FILE_NPY);
    ck_assert_int_eq(texsurf_file_save_fd(image, ends[1], npy, &err), TEXSURF_E_IO);
    ASSERT_SAYS("Broken pipe");

    /* The mask is as it was, and a signal that the caller had pending still is. */
    sigset_t signals, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, &before);
    ck_assert(!sigismember(&before, SIGPIPE));
    raise(SIGPIPE);
    ck_assert_int_eq(texsurf_file_save_fd(image, ends[1], npy, &err), TEXSURF_E_IO);
    ck_assert_int_eq(sigtimedwait(&signals, NULL, &(struct timespec){0}), SIGPIPE);
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
}
END_TEST

START_TEST(a_link_is_followed_and_permissions_are_kept)
{
    ck_assert(chmod("old", 0640) == 0 && mkdir("in", 0700) == 0 &&
              symlink("../old", "in/link.ktx2") == 0 && symlink("new", "dangling.png") == 0);
    ASSERT_OK(texsurf_file_save(image, "in/link.ktx2",
                                TEXSURF_SAVE_OPTIONS(.flags = TEXSURF_SAVE_SYNC), &err));
    ASSERT_OK(texsurf_file_save(image, "dangling.png", NULL, &err));
    struct stat status;
    ck_assert(lstat("old", &status) == 0 && status.st_mode == (S_IFREG | 0640));
    assert_written("old");
    assert_written("new");

    ck_assert_int_eq(symlink("loop.png", "loop.png"), 0);
    ck_assert_int_eq(texsurf_file_save(image, "loop.png", NULL, &err), TEXSURF_E_IO);
}
END_TEST

START_TEST(a_named_pipe_is_written_in_place)
{
    ck_assert_int_eq(mkfifo("pipe.npy", 0600), 0);
    int fd = open("pipe.npy", O_RDONLY | O_NONBLOCK);
    ASSERT_OK(texsurf_file_save(image, "pipe.npy", NULL, &err));
    texsurf_image *copy;
    ASSERT_OK(texsurf_file_load_fd(fd, NULL, &copy, &err));
    assert_copy(copy, image);
    close(fd);
}
END_TEST

START_TEST(a_descriptor_is_used_from_its_position)
{
    int fd = open("old", O_RDWR);
    off_t end = lseek(fd, 0, SEEK_END);
    ASSERT_OK(texsurf_file_save_fd(image, fd, TEXSURF_SAVE_OPTIONS(TEXSURF_FILE_KTX2), &err));
    ck_assert_int_eq(lseek(fd, end, SEEK_SET), strlen("precious"));
    texsurf_image *copy;
    ASSERT_OK(texsurf_file_load_fd(fd, NULL, &copy, &err));
    assert_copy(copy, image);
    ck_assert_int_eq(close(fd), 0);
}
END_TEST

START_TEST(wrong_options_write_nothing)
{
    ASSERT_RULE(texsurf_file_save(image, "old", NULL, &err), FILE_EXTENSION);
    ASSERT_RULE(texsurf_file_save(image, "a.dds",
                                  TEXSURF_SAVE_OPTIONS(.compression = TEXSURF_COMPRESSION_ZSTD),
                                  &err),
                CONFLICTING_FIELDS);
    ASSERT_RULE(texsurf_file_save(image, "a.png", TEXSURF_SAVE_OPTIONS(.effort = 10), &err),
                UNKNOWN_VALUE);
    ck_assert_int_eq(texsurf_file_save(image, "nowhere/a.png", NULL, &err), TEXSURF_E_IO);
    ASSERT_SAYS("nowhere/a.png: cannot create");
    assert_nothing_left();
}
END_TEST

SUITE("output")
{
    add_scratch_fixture(tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_test_of_written_types(tests, a_stopped_write_leaves_nothing, TEXSURF_FILE_PNG);
    add_test_of_written_types(tests, packing_reports_its_progress_in_small_steps, TEXSURF_FILE_PNG);
    tcase_add_test(tests, a_killed_write_keeps_the_old_file);
    add_test_of_written_types(tests, a_write_without_room_leaves_nothing, TEXSURF_FILE_PNG);
    tcase_add_test(tests, a_closed_pipe_is_an_error_and_no_signal);
    tcase_add_test(tests, a_link_is_followed_and_permissions_are_kept);
    tcase_add_test(tests, a_named_pipe_is_written_in_place);
    tcase_add_test(tests, a_descriptor_is_used_from_its_position);
    tcase_add_test(tests, wrong_options_write_nothing);
}
