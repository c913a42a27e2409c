variable "control_function" {
  description = "The name of control."
  type        = string
}
