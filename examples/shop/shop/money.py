def as_price( cents:int )->str:
    return '{}.{:02}'.format( cents//100,cents%100 )
