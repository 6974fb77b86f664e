korun_folder(USES attempt rpc tickets)
korun_embed(idle_checks.yaml verify_profiles.yaml)
