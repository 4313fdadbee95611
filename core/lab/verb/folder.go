package verb

import (
	"errors"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/slotlab/slotlab/core/config"
	"github.com/slotlab/slotlab/core/vfs"
	"github.com/slotlab/slotlab/core/view"
)

// Launch is how a server is started: redis-server's working directory and arguments.
type Launch struct {
	Dir  string
	Args []string
}

// Folder is where the lab keeps the node at addr: ~/7000, or ~/10.0.0.1-7000.
func Folder(addr netip.AddrPort) string {
	name := strconv.Itoa(int(addr.Port()))
	if addr.Addr() != localhost {
		name = addr.Addr().String() + "-" + name
	}
	return path.Join(vfs.Home, name)
}

// LaunchAt is how the lab starts its own node at addr.
func LaunchAt(addr netip.AddrPort) Launch { return Launch{Folder(addr), []string{"redis.conf"}} }

// WriteConf makes the folder and the redis.conf of the lab's node at addr.
func WriteConf(disk *vfs.FS, addr netip.AddrPort, settings []view.Setting) error {
	if err := disk.MkdirAll(Folder(addr)); err != nil {
		return err
	}
	return disk.WriteFile(path.Join(Folder(addr), "redis.conf"), Conf(addr, settings))
}

// Relaunch prepares `lab start`. It adds the settings to however the node was last started. A new node,
// for which last is nil, gets a folder, with the cluster's usual settings too.
func Relaunch(disk *vfs.FS, addr netip.AddrPort, last *Launch, usual, settings []view.Setting) (Launch, error) {
	l := LaunchAt(addr)
	if last != nil {
		l = *last
	}
	if len(l.Args) == 0 || strings.HasPrefix(l.Args[0], "-") {
		for _, s := range settings {
			l.Args = append(slices.Clip(l.Args), "--"+s.Name, s.Value)
		}
		return l, nil
	}
	conf := vfs.Resolve(l.Dir, l.Args[0])
	text, err := disk.ReadFile(conf)
	if errors.Is(err, vfs.ErrNotExist) && l.Dir == Folder(addr) {
		err = WriteConf(disk, addr, slices.Concat(usual, settings))
	} else if err == nil && len(settings) > 0 {
		err = disk.WriteFile(conf, AppendConf(text, settings...))
	}
	if err != nil {
		return l, fmt.Errorf("%s: %w", conf, err)
	}
	return l, nil
}

// WipeFiles deletes the identity and the data of a node that was started in dir.
func WipeFiles(disk *vfs.FS, dir string, cfg *config.Config) {
	for _, file := range []string{cfg.ClusterConfigFile, cfg.DBFilename, cfg.AppendDirname} {
		_ = disk.RemoveAll(vfs.Resolve(dir, cfg.Path(file))) // it need not exist
	}
}
