package archive

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/i18n"
	"github.com/cairn-app/cairn/backend/store"
	"github.com/cairn-app/cairn/backend/textfile"
)

// Unpacked is an archive that has been read whole, checked, and brought up to this
// release's schema, in a scratch folder.
type Unpacked struct {
	DB *store.DB

	dir, scratch string
	seeded       map[string]int // The rows of each table in a new workspace.
}

// Unpack prepares an archive for the workspace in dir. It changes nothing there.
func Unpack(ctx context.Context, data io.ReaderAt, size int64, dir string) (_ *Unpacked, err error) {
	u := &Unpacked{dir: dir}
	// Within the workspace, so that the files can be moved into place.
	if u.scratch, err = os.MkdirTemp(dir, ".restore-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			u.Close()
		}
	}()
	if err := extract(ctx, data, size, u.scratch); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fault.New(fault.Invalid, "The archive could not be unpacked, and nothing was changed: {0}", err).Because(err)
	}
	if u.DB, err = store.Open(ctx, u.scratch); err == nil {
		err = u.DB.Check(ctx)
	}
	if errors.Is(err, store.ErrDamaged) {
		return nil, fault.New(fault.Invalid, "The database in the archive is damaged, and nothing was changed. Export the workspace again.")
	} else if err != nil {
		return nil, err
	}
	u.seeded, err = seededRows(ctx, filepath.Join(u.scratch, "new"))
	return u, err
}

// Close removes the scratch folder.
func (u *Unpacked) Close() {
	if u.DB != nil {
		_ = u.DB.Close()
	}
	_ = os.RemoveAll(u.scratch)
}

func extract(ctx context.Context, data io.ReaderAt, size int64, dir string) error {
	packed, err := zip.NewReader(data, size)
	if err != nil {
		return err
	} else if _, err := fs.Stat(packed, store.FileName); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, file := range packed.File {
		name := path.Clean(file.Name)
		own := file.Mode().IsRegular() && (name == store.FileName || name == goalsName || name == configName)
		if own || strings.HasPrefix(name, filesDir+"/") {
			if err := errors.Join(ctx.Err(), extractEntry(root, name, file)); err != nil {
				return err
			}
		}
	}
	return nil
}

func extractEntry(root *os.Root, name string, file *zip.File) error {
	if file.Mode().IsDir() {
		return root.MkdirAll(name, 0o700)
	} else if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	from, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	if file.Mode().Type() == fs.ModeSymlink {
		target, err := io.ReadAll(io.LimitReader(from, 4096))
		return errors.Join(err, root.Symlink(string(target), name))
	}
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, file.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), root.Chtimes(name, file.Modified, file.Modified))
}

// CheckUnused refuses a workspace that holds anything of the person's.
func (u *Unpacked) CheckUnused(tx *store.Tx) error {
	rows, err := countRows(tx)
	if err != nil {
		return err
	}
	files, _ := os.ReadDir(filepath.Join(u.dir, filesDir))
	for table, count := range rows {
		if count > u.seeded[table] || len(files) > 0 {
			return InUse()
		}
	}
	return nil
}

// InUse is the refusal to restore over a workspace's own work.
func InUse() error {
	return fault.New(fault.Conflict, "This workspace already holds work, and an archive never replaces any. Restore it into a new folder: cairn --workspace FOLDER import ARCHIVE")
}

// PlaceSettings gives the archive's settings to a workspace that has none. One
// that has keeps its own, since they decide where its key is sent.
func (u *Unpacked) PlaceSettings() ([]i18n.Text, error) {
	theirs, own, err := u.bothCopies(configName)
	if err != nil || theirs == nil || bytes.Equal(theirs, own) {
		return nil, err
	} else if own == nil {
		return nil, textfile.Write(filepath.Join(u.dir, configName), theirs)
	}
	aside, err := u.setAside(configName, theirs)
	return []i18n.Text{i18n.T("This workspace keeps its own settings. The archive's are in {0}.", aside)}, err
}

// Restore fills an unused workspace, in the caller's transaction.
func (u *Unpacked) Restore(ctx context.Context, tx *store.Tx) (notices []i18n.Text, err error) {
	if err := u.CheckUnused(tx); err != nil {
		return nil, err
	}
	if err := u.DB.Read(ctx, func(from *store.Tx) error { return copyTables(ctx, from, tx) }); err != nil {
		return nil, err
	}
	if files := filepath.Join(u.scratch, filesDir); isPresent(files) {
		_ = os.Remove(filepath.Join(u.dir, filesDir)) // Only if empty.
		if err := os.Rename(files, filepath.Join(u.dir, filesDir)); err != nil {
			return nil, err
		}
	}
	// Within the transaction, so that the goals are never read with the wrong file.
	theirs, own, err := u.bothCopies(goalsName)
	if err != nil || theirs == nil {
		return nil, err
	}
	if len(own) > 0 && !bytes.Equal(theirs, own) {
		aside, err := u.setAside(goalsName, own)
		if err != nil {
			return nil, err
		}
		notices = append(notices, i18n.T("The goals file that was here is now {0}.", aside))
	}
	return notices, textfile.Write(filepath.Join(u.dir, goalsName), theirs)
}

func isPresent(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// bothCopies reads a file of the archive and of the workspace; a missing one is nil.
func (u *Unpacked) bothCopies(name string) (theirs, own []byte, err error) {
	read := func(dir string) []byte {
		data, failure := os.ReadFile(filepath.Join(dir, name))
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
		return data
	}
	theirs, own = read(u.scratch), read(u.dir)
	return theirs, own, err
}

func (u *Unpacked) setAside(name string, data []byte) (string, error) {
	aside := filepath.Join(u.dir, store.BackupsDir, time.Now().Format("20060102-150405-")+name)
	if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
		return "", err
	}
	return aside, os.WriteFile(aside, data, 0o600)
}
