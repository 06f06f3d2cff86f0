//! Where written bytes end up.

use std::fs;

use hop_io::{Lock, write_bytes, write_csv};

use crate::common::Files;

#[test]
fn labels_are_never_formulas() {
    let files = Files::new();
    write_csv(&files.path("o.csv"), [vec!["=1+1".into(), "-2".into(), "@x".into()]]).unwrap();
    assert_eq!(fs::read_to_string(files.path("o.csv")).unwrap(), "'=1+1,-2,'@x\n");
}

#[test]
fn changes_under_the_lock_all_land_and_leave_nothing_behind() {
    let files = Files::new();
    let path = files.write("count", "");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for _ in 0..5 {
                    let _lock = Lock::wait_for(&path).unwrap();
                    write_bytes(&path, fs::read_to_string(&path).unwrap() + "+").unwrap();
                }
            });
        }
    });
    assert_eq!(fs::read_to_string(&path).unwrap().len(), 40);
    assert_eq!(fs::read_dir(files.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_even_before_its_target_exists() {
    use hop_io::Destination;

    let files = Files::new();
    std::os::unix::fs::symlink("target", files.path("link")).unwrap();
    assert_eq!(
        Destination::of(&files.path("link")).unwrap(),
        Destination::of(&files.path("target")).unwrap()
    );
    write_bytes(&files.path("link"), "new").unwrap();
    assert!(files.path("link").is_symlink());
    assert_eq!(fs::read(files.path("target")).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_added_to() {
    use std::os::fd::AsRawFd;

    let files = Files::new();
    let log = fs::File::options().append(true).open(files.write("log", "old ")).unwrap();
    write_bytes(format!("/dev/fd/{}", log.as_raw_fd()).as_ref(), "new").unwrap();
    assert_eq!(fs::read(files.path("log")).unwrap(), b"old new");
}
