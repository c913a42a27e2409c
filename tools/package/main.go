// Command package builds amiroll's functions, its command and its module's archive, or a whole release. The same source,
// Go release and version give the same bytes, wherever the checkout is. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

var (
	functions   = []string{"roller", "gate", "control"}
	parts       = []string{"functions", "archive", "command", "release"}
	versionForm = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`)
)

type options struct {
	out, version, platform string
	parts                  []string
}

func main() {
	chosen, err := parseOptions(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "package:", err)
		os.Exit(2)
	}
	if err := run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "package:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	var chosen options
	flags := flag.NewFlagSet("package", flag.ExitOnError)
	flags.StringVar(&chosen.out, "out", "dist", "the `folder` to write to")
	flags.StringVar(&chosen.version, "version", "dev", "the `version` that the binaries report")
	flags.StringVar(&chosen.platform, "platform", runtime.GOOS+"/"+runtime.GOARCH, "the command's `os/arch`")
	only := flags.String("only", "functions,archive,command", "the `parts` to build; the archive includes the functions, and a release the archive")
	if err := flags.Parse(args); err != nil {
		return chosen, err
	}
	chosen.parts = strings.Split(*only, ",")
	for _, part := range chosen.parts {
		if !slices.Contains(parts, part) {
			return chosen, fmt.Errorf("there is no part %q: choose from %s", part, strings.Join(parts, ", "))
		}
	}
	switch {
	case flags.NArg() > 0:
		return chosen, fmt.Errorf("%q is not a flag: name the output folder with -out", flags.Arg(0))
	case !versionForm.MatchString(chosen.version):
		return chosen, fmt.Errorf("the version cannot be %q: use letters, digits, dots and hyphens, such as 1.2.0", chosen.version)
	case strings.Count(chosen.platform, "/") != 1:
		return chosen, fmt.Errorf("the platform cannot be %q: write os/arch, such as darwin/arm64", chosen.platform)
	}
	return chosen, nil
}

func run(chosen options) error {
	if _, err := os.Stat("go.mod"); err != nil {
		return errors.New("there is no go.mod here: run this from the repository's root")
	}
	if err := os.MkdirAll(chosen.out, 0o755); err != nil {
		return err
	}
	wants := func(part string) bool { return slices.Contains(chosen.parts, part) }
	if wants("functions") || wants("archive") || wants("release") {
		if err := packageFunctions(chosen); err != nil {
			return err
		}
	}
	if wants("archive") || wants("release") {
		if err := packageModule(chosen); err != nil {
			return err
		}
	}
	if wants("release") {
		if err := packageRelease(chosen, compile); err != nil {
			return err
		}
	}
	if wants("command") {
		return compile(chosen.platform, chosen.version, chosen.out, "./cmd/amiroll")
	}
	return nil
}

func packageFunctions(chosen options) (err error) {
	scratch, err := os.MkdirTemp("", "amiroll-package")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	var mains []string
	for _, name := range functions {
		mains = append(mains, "./functions/"+name)
	}
	if err := compile("linux/arm64", chosen.version, scratch, mains...); err != nil {
		return err
	}
	for _, name := range functions {
		bootstrap := entry{name: "bootstrap", source: filepath.Join(scratch, name), mode: 0o755}
		if err := writeZip(filepath.Join(chosen.out, name+".zip"), []entry{bootstrap}); err != nil {
			return err
		}
	}
	return nil
}

func moduleArchive(version string) string { return "amiroll-terraform-" + version + ".zip" }

func packageModule(chosen options) error {
	entries, err := moduleEntries("terraform")
	if err != nil {
		return err
	}
	for _, name := range functions {
		entries = append(entries, entry{name: "packages/" + name + ".zip", source: filepath.Join(chosen.out, name+".zip"), mode: 0o644})
	}
	return writeZip(filepath.Join(chosen.out, moduleArchive(chosen.version)), entries)
}
