package cloudinit

import (
	"slices"
	"strconv"
	"strings"
)

// Allowances are the failures that a policy expects of its boots.
type Allowances struct {
	// Modules are the cloud-init modules that may fail.
	Modules []string
	// IgnoredUserData leaves it to ready_command to judge a boot whose user data cloud-init did not run.
	IgnoredUserData bool
}

// apply takes what is allowed out of a report, so that it hides no other failure.
func (a Allowances) apply(r Report) Report {
	if a.IgnoredUserData && r.Ready != "" {
		r.Parts = nil
		if r.Scripts == ScriptsNeverRan {
			r.Scripts = ""
		}
	}
	return r.withoutFailuresOf(func(module string) bool {
		return slices.ContainsFunc(a.Modules, func(name string) bool { return moduleName(name) == module })
	})
}

// excusedWarning takes the place of a warning that does not count, so that the others keep their numbers.
const excusedWarning = ""

// withoutFailuresOf drops the errors and warnings of some modules.
func (r Report) withoutFailuresOf(excused func(module string) bool) Report {
	r.Errors = slices.DeleteFunc(slices.Clone(r.Errors), func(e string) bool { return excused(moduleNamed(moduleInError, e)) })
	var theirs []string
	for _, line := range r.ModuleWarnings {
		if module, numbers, _ := strings.Cut(line, " "); excused(moduleName(module)) {
			theirs = append(theirs, strings.Fields(numbers)...)
		}
	}
	r.Warnings = slices.Clone(r.Warnings)
	for i, warning := range r.Warnings {
		if slices.Contains(theirs, strconv.Itoa(i+1)) || excused(moduleNamed(moduleInWarning, warning)) || excused(moduleNamed(moduleInComplaint, warning)) {
			r.Warnings[i] = excusedWarning
		}
	}
	return r
}
