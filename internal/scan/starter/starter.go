// Package starter turns a scan into files to start from: a module block that only observes, and a scenario of the fleet.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/amiroll/amiroll/internal/scan"
)

// The files that are always written.
const (
	ModuleFile   = "main.tf"
	ScenarioFile = "scenario.yaml"
)

// Files are texts by their paths, which have forward slashes.
type Files map[string]string

// Make gives the files for one scan, and what their reader must know. moduleSource is the module block's source.
func Make(found *scan.Result, moduleSource string) (_ Files, warnings []string, _ error) {
	files, warnings, err := rehearse(found)
	if err != nil {
		return nil, nil, fmt.Errorf("making the scenario: %w", err)
	}
	files[ModuleFile] = moduleBlock(found, moduleSource)
	return files, warnings, nil
}

// Paths are in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Existing lists those of the files that the folder already has.
func (f Files) Existing(folder string) (existing []string) {
	for _, name := range f.Paths() {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if _, err := os.Lstat(path); err == nil {
			existing = append(existing, path)
		}
	}
	return existing
}

// Write saves the files for their owner alone to read, as templates may hold secrets. Unless told to overwrite, it fails on one that exists.
func (f Files) Write(folder string, overwrite bool) error {
	for _, name := range f.Paths() {
		if err := save(filepath.Join(folder, filepath.FromSlash(name)), f[name], overwrite); err != nil {
			return err
		}
	}
	return nil
}

func save(path, text string, overwrite bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	if overwrite {
		// Writing in place would follow a link, and keep the old file's mode.
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
