package scanning

import (
	"os"
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/scan/starter"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// moduleFolder is the module's source where its archive cannot be found.
const moduleFolder = "./amiroll"

type writeFlags struct {
	folder, source string
	overwrite      bool
}

func (f *writeFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.folder, "write", "", "save main.tf and scenario.yaml in this `folder`; for several accounts or regions, in a folder each below it")
	flags.BoolVar(&f.overwrite, "overwrite", false, "let --write replace files")
	flags.StringVar(&f.source, "module-source", "", "the module's `source` in main.tf (default: its archive beside this program, or "+moduleFolder+")")
	_ = command.MarkFlagDirname("write") // the flag exists
}

// check refuses before the scan what would be refused after it.
func (f writeFlags) check(command *cobra.Command) error {
	info, err := os.Stat(f.folder)
	switch {
	case f.folder == "" && (command.Flags().Changed("write") || f.overwrite || f.source != ""):
		return term.BadInput("give the folder to write to, as in --write amiroll")
	case f.folder == "":
		return nil
	case err == nil && !info.IsDir():
		return term.BadInput("--write %s: that is a file; give a folder", f.folder)
	}
	return f.refuseExisting(starter.Files{starter.ModuleFile: "", starter.ScenarioFile: ""})
}

func (f writeFlags) refuseExisting(files starter.Files) error {
	const shown = 5
	if existing := files.Existing(f.folder); len(existing) > 0 && !f.overwrite {
		return term.BadInput("nothing was written, as that would replace %s: give another folder, or add --overwrite", wording.Listed(existing, shown))
	}
	return nil
}

func archiveName() string { return "amiroll-terraform-" + settings.Version + ".zip" }

// moduleSource looks where make dist puts the archive.
func (f writeFlags) moduleSource() (source string, found bool) {
	if f.source != "" {
		return f.source, true
	}
	if program, err := os.Executable(); err == nil {
		archive := filepath.Join(filepath.Dir(program), archiveName())
		if _, err := os.Stat(archive); err == nil {
			return filepath.ToSlash(archive), true
		}
	}
	return moduleFolder, false
}

func (f writeFlags) write(env *term.Env, all results) error {
	source, found := f.moduleSource()
	files := starter.Files{}
	var folders, warnings []string
	for _, each := range all.Answered() {
		made, more, err := starter.Make(each.Answer, source)
		if err != nil {
			return err
		}
		below := ""
		if all.Several() {
			below = each.Account + "-" + each.Region
		}
		if _, taken := files[path.Join(below, starter.ModuleFile)]; taken {
			return term.BadInput("%s and another place would both be written to %s: scan them one at a time", each.Name, below)
		}
		for name, text := range made {
			files[path.Join(below, name)] = text
		}
		for _, warning := range more {
			warnings = append(warnings, placed(each.Place, warning))
		}
		folders = append(folders, filepath.Join(f.folder, below))
	}
	if err := f.refuseExisting(files); err != nil {
		return err
	}
	if err := files.Write(f.folder, f.overwrite); err != nil {
		return term.BadInput("--write %s: %w; give a folder that you can write to", f.folder, err)
	}
	notes := *env
	notes.Out, notes.Colour = env.Err, env.ErrColour
	for _, folder := range folders {
		notes.Say(term.Plain(""), term.Plain("Wrote "+filepath.Join(folder, starter.ModuleFile)+" and a rehearsal. To play that, run "+
			wording.Command("simulate", filepath.Join(folder, starter.ScenarioFile))+"."))
	}
	if !found && len(folders) > 0 {
		warnings = append(warnings, starter.ModuleFile+" takes the module from "+moduleFolder+": unzip "+archiveName()+" there, or change its source.")
	}
	for _, warning := range warnings {
		notes.Say(term.Yellow("warning:"), term.Plain(warning))
	}
	return nil
}
