files: ["*.ts", "*.[cm]ts"]
extends: javascript
gutted: "{ return undefined as any; }"
query: |
  [(interface_declaration name: (_) @name body: (_) @members) (abstract_class_declaration name: (_) @name body: (_) @members)
   (type_alias_declaration name: (_) @name) (enum_declaration name: (_) @name)] @type
  (program [(interface_declaration) (type_alias_declaration) (enum_declaration)] @private)
  (variable_declarator name: (identifier) @name value: [(as_expression (array) @table) (satisfies_expression (array) @table)])

  (enum_body) @list
  (public_field_definition value: (arrow_function)) @callable
  [(type_annotation) (type_predicate_annotation) (type_arguments) (type_parameters) (interface_declaration) (type_alias_declaration)
   (function_signature) (method_signature)] @annotation
  (as_expression (_) "as" @annotation (_) @annotation)
