package store

import "context"

// PassRolesKey holds the module's pass_roles. Unlike the roller's IAM policies, it is there in observe mode too.
var PassRolesKey = Key{InstallPartition, "pass-roles"}

// PassRoles reads that list.
func (t *Table) PassRoles(ctx context.Context) (*Record[[]string], error) {
	return Get[[]string](ctx, t, PassRolesKey)
}
