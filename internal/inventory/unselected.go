package inventory

import "github.com/amiroll/amiroll/internal/fleet"

// unselected names, in order, the groups that are in none of the workloads.
func (s *survey) unselected(chosen []*unit) (names []string) {
	selected := map[*fleet.Group]bool{}
	for _, u := range chosen {
		for _, group := range u.members {
			selected[group] = true
		}
	}
	for _, group := range s.groups {
		if !selected[group] && !group.Deleting {
			names = append(names, group.Name)
		}
	}
	return names
}
